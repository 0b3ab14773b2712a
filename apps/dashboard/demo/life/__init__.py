"""Made-up lives with their ground truth, for the demo, the tests and the benchmarks. A seed fixes everything.

life = life_generate(7, days=56)
fixes = fixes_record(life, interval_s=60)
"""

from apps.dashboard.demo.life.days import Life, Stay, Trip, Visit, life_generate
from apps.dashboard.demo.life.habits import Habit, habits_draw
from apps.dashboard.demo.life.phone import fixes_record
from apps.dashboard.demo.life.town import Spot, Town, town_build

__all__ = [
    "Habit",
    "Life",
    "Spot",
    "Stay",
    "Town",
    "Trip",
    "Visit",
    "fixes_record",
    "habits_draw",
    "life_generate",
    "town_build",
]
