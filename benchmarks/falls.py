"""Possible falls on people held out, beside a plain threshold on the peak.

python -m benchmarks.falls DATA_DIR
"""

import sys
from pathlib import Path

import numpy as np

from apps.wellbeing.algorithms import parameters
from apps.wellbeing.algorithms.falls import Checklist, Worn, find_falls
from apps.wellbeing.algorithms.motion import Motion, length, stretches
from apps.wellbeing.algorithms.training import choose_checklist
from benchmarks.activity_train import sessions_in, trials_in

OLDEST_YOUNG_SUBJECT = "subject14"


def count(motion: Motion, worn: Worn, checklist: Checklist) -> int:
    return sum(len(find_falls(stretch, worn, checklist)) for stretch in stretches(motion))


def main(data: Path) -> None:
    trials = trials_in(data)
    judged = [(trial.person, (trial.fell, trial.impacts())) for trial in trials]
    checklists = {
        person: choose_checklist([pair for other, pair in judged if other != person]) for person in dict(judged)
    }
    fell = np.array([trial.fell for trial in trials])
    older = np.array([trial.person > OLDEST_YOUNG_SUBJECT for trial in trials])
    hours = np.array([np.ptp(trial.motion.time_s) / 3600 for trial in trials])
    # Most falls were recorded at 40 Hz and the rest at 50 Hz; thinning shows that the rate is not what is detected.
    for name, thin in (("as recorded", False), ("all thinned to 40 Hz", True)):
        found = np.zeros(len(trials), dtype=int)
        for index, trial in enumerate(trials):
            time_s, accel = trial.motion.time_s, trial.motion.accel
            kept = (np.arange(len(time_s)) % 5 != 2) | (not thin) | (len(time_s) / np.ptp(time_s) < 45)
            found[index] = count(Motion(time_s[kept], accel[kept]), "wrist", checklists[trial.person])
        print(
            f"{name}: {np.mean(found[fell] > 0):.1%} of {fell.sum()} falls,"
            f" specificity {np.mean(found[~fell] == 0):.1%} of {(~fell).sum()} trials;"
            f" {found[~fell].sum() / hours[~fell].sum():.1f} false falls an hour;"
            f" older people: {found[older].sum()} in {older.sum()} trials ({60 * hours[older].sum():.0f} min)"
        )
    peaks = np.array([length(trial.motion.accel).max() for trial in trials])
    print(f"Peak alone, set to find 95%: specificity {np.mean(peaks[~fell] < np.quantile(peaks[fell], 0.05)):.1%}")

    motions = [session.motion for session in sessions_in(data)]
    false = sum(count(motion, "waist", parameters.checklist()) for motion in motions)
    print(f"At the waist: {false} false falls in {sum(np.ptp(motion.time_s) for motion in motions) / 3600:.1f} hours")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
