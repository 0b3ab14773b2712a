"""Routines on generated lives, through the whole pipeline from fixes."""

import argparse
from importlib import import_module

from benchmarks.installation import throwaway_installation

DEFAULT_LIVES = {"accuracy": 30, "irregular": 15, "departures": 3, "speed": 1}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", nargs="?", choices=DEFAULT_LIVES, default="accuracy")
    parser.add_argument("--lives", type=int)
    # Seeds below 1000 were looked at while the algorithms were written.
    parser.add_argument("--first-seed", type=int, default=1000)
    options = parser.parse_args()
    seeds = range(options.first_seed, options.first_seed + (options.lives or DEFAULT_LIVES[options.part]))
    with throwaway_installation():
        import_module(f"benchmarks.routines.{options.part}").run(seeds)


main()
