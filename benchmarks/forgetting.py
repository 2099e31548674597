"""Does adding a gym's own exercises cost the built-in ones? spar's drills play the gym's part."""

from benchmarks import folds
from benchmarks.output import Figures
from serving.model import Model
from training import imu, views
from training.datasets.importing import plainly_named
from training.scoring import Scores, score, top_labels
from training.windows import windows_of

UNTOUCHED_FOLD = 2


def forgetting(fold: int = UNTOUCHED_FOLD) -> Figures:
    """Score ulift's windows, rests among them, and the new drills, before and after retraining."""
    gym = [plainly_named(item) for item in folds.recordings("spar")]
    old, new = (
        [item for item in items if folds.fold_of(item) == fold]
        for items in (folds.recordings("ulift"), gym)
    )
    starter = folds.starter_for(old + new)
    view = views.on_starter([item for item in gym if folds.fold_of(item) != fold], starter, 0)
    labels = tuple(sorted(set(view.labels.tolist())))
    tests = {"built_in": windows_of(old), "added": windows_of(new)}
    figures = {
        f"{name}_f1_before": score(Model.load(starter), test).macro_f1
        for name, test in tests.items()
    }
    for kind in imu.KINDS:
        fitted = imu.fit(kind, view, labels, seed=0)
        for name, test in tests.items():
            guesses = top_labels(imu.probabilities(kind, view, fitted, test.inputs), labels)
            figures[f"{name}_f1_after_{kind}"] = Scores.of(test, guesses).macro_f1
    return figures
