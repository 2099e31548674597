"""Choosing between trained models on the validation part, and then testing them, once."""

import time
from dataclasses import dataclass, replace

import msgspec

from serving.bundle import LITERT, Bundle
from serving.model import Model
from training.scoring import Examples, Scores, baseline, score

_TIMED_EXAMPLES = 200


@dataclass(frozen=True)
class Candidate:
    bundle: Bundle
    history: dict[str, list[float]]


@dataclass(frozen=True)
class Judged:
    """A model's scores. `bundle`'s manifest has them too."""

    bundle: Bundle
    history: dict[str, list[float]]
    validation: Scores
    test: Scores
    latency_us: float

    @property
    def size_bytes(self) -> int:
        return len(self.bundle.files[LITERT])


@dataclass(frozen=True)
class Outcome:
    """`yardsticks` are the validation and test scores of the live model and of a trivial guess."""

    models: list[Judged]
    chosen: Judged
    yardsticks: dict[str, tuple[Scores, Scores]]
    people: dict[str, list[str]]
    notes: list[str]


def judge(
    candidates: list[Candidate],
    live: Model,
    train: Examples,
    validation: Examples,
    test: Examples,
    notes: list[str],
) -> Outcome:
    """Score the exported models. The best validation macro-F1 wins, and on a tie the later one."""
    models = [_judged(candidate, validation, test) for candidate in candidates]
    parts = {"train": train, "validation": validation, "test": test}
    return Outcome(
        models=models,
        chosen=max(reversed(models), key=lambda model: model.validation.macro_f1),
        yardsticks={
            f"live: {live.manifest.version}": (score(live, validation), score(live, test)),
            "always the commonest": (baseline(train, validation), baseline(train, test)),
        },
        people={name: sorted(set(part.people.tolist())) for name, part in parts.items()},
        notes=notes,
    )


def _judged(candidate: Candidate, validation: Examples, test: Examples) -> Judged:
    model = Model.load(candidate.bundle)
    on_validation, on_test = score(model, validation), score(model, test)
    timed = validation.inputs[:_TIMED_EXAMPLES]
    started = time.perf_counter()
    model.runtime.run(timed)
    latency_us = (time.perf_counter() - started) / len(timed) * 1e6
    scores = {"validation_f1": on_validation.macro_f1, "test_f1": on_test.macro_f1}
    manifest = msgspec.structs.replace(model.manifest, scores=scores)
    bundle = replace(candidate.bundle, manifest=manifest)
    return Judged(bundle, candidate.history, on_validation, on_test, latency_us)
