"""Errors on an unseen athlete's later sets, once they vouch for one set of each exercise."""

from collections import Counter, defaultdict

from benchmarks import folds, whole_sets
from benchmarks.output import Figures
from benchmarks.whole_sets import Outcome
from fitmotion.imu.labelled import Label, Labelled
from serving.adaptation import Example, example_of, learn_habits, with_habits
from serving.imu import analyze
from serving.model import Model
from training.datasets.public import ABANDONED


def phone_scores() -> Figures:
    """Whole recordings are analysed, and a set that is not found at all is an error too."""
    people = defaultdict[str, list[Labelled]](list)
    for source in ("ulift", "cara", "wechat-hiit"):
        for item in sorted(folds.recordings(source), key=lambda item: item.name):
            if not whole_sets.is_chore(item):
                people[item.who].append(item)
    errors = Counter[str]()
    for items in people.values():
        model = folds.stranger_to(items[0])
        vouched, later = _first_sets(model, items)
        examples = list(vouched.values())
        # The slip: their first set is vouched for again, as the exercise of their last.
        slip = [Example(examples[-1].exercise, examples[0].windows)] if examples else []
        judges = {"before": [], "after": examples, "after_a_slip": examples + slip}
        for name, some in judges.items():
            adapted = with_habits(model, learn_habits(model, some))
            for item, wanted in later:
                outcome = Outcome(item, analyze(adapted, item.recording).sets)
                labels = [label for label, _ in whole_sets.pairs(outcome)]
                flags = [
                    right
                    for label, right in zip(labels, whole_sets.names_right(outcome), strict=True)
                    if label in wanted
                ]
                for suffix in ("", "_untouched")[: 1 + folds.untouched(item)]:
                    errors[name + suffix] += flags.count(False)
                    errors["sets" + suffix] += len(flags) * (name == "before")
    return {
        f"phone_errors_{key}".replace("errors_sets", "later_sets"): count
        for key, count in sorted(errors.items())
    } | {
        f"phone_error_cut{suffix}": 1 - errors[f"after{suffix}"] / errors[f"before{suffix}"]
        for suffix in ("", "_untouched")
    }


def _first_sets(
    model: Model, items: list[Labelled]
) -> tuple[dict[str, Example], list[tuple[Labelled, list[Label]]]]:
    """Return the first set of each exercise, and each recording's sets that come after those."""
    vouched: dict[str, Example] = {}
    later = []
    for item in items:
        labels = [label for label in item.labels if label.exercise != ABANDONED]
        if wanted := [label for label in labels if label.exercise in vouched]:
            later.append((item, wanted))
        for label in (label for label in labels if label.exercise not in vouched):
            span = item.recording.between(label.start_s, label.end_s)
            # As in the app, they vouch for the set that was found, not the pauses round it.
            found = max(analyze(model, span).sets, key=lambda each: each.reps, default=None)
            if example := example_of(
                label.exercise, span.between(found.start_s, found.end_s) if found else span
            ):
                vouched[label.exercise] = example
    return vouched, later
