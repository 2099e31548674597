"""Scoring a classifier on labelled examples. Nothing here needs a training library."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from fitmotion.arrays import Bools, Floats, Ints
from serving.model import Model

Names = NDArray[np.str_]


@dataclass(frozen=True)
class Examples:
    """Model inputs, with the label and the person of each."""

    inputs: Floats
    labels: Names
    people: Names

    def where(self, chosen: Bools) -> Self:
        return type(self)(self.inputs[chosen], self.labels[chosen], self.people[chosen])


@dataclass(frozen=True)
class Scores:
    """`confusion[truth, guess]` is over `labels`. F1 is averaged over the classes that occur."""

    labels: list[str]
    confusion: Ints
    accuracy_by_person: dict[str, float]

    @classmethod
    def of(cls, examples: Examples, guesses: Names) -> Self:
        labels, indices = np.unique([examples.labels, guesses], return_inverse=True)
        confusion = np.zeros((len(labels), len(labels)), int)
        np.add.at(confusion, tuple(indices.reshape(2, -1)), 1)
        right = examples.labels == guesses
        by_person = {
            str(person): float(right[examples.people == person].mean())
            for person in np.unique(examples.people)
        }
        return cls(labels.tolist(), confusion, by_person)

    @property
    def f1_by_class(self) -> dict[str, float]:
        true, guessed = self.confusion.sum(axis=1), self.confusion.sum(axis=0)
        f1 = 2 * np.diag(self.confusion) / (true + guessed)
        return {label: float(f1[index]) for index, label in enumerate(self.labels) if true[index]}

    @property
    def macro_f1(self) -> float:
        return float(np.mean(list(self.f1_by_class.values())))

    @property
    def accuracy(self) -> float:
        return float(np.trace(self.confusion) / self.confusion.sum())


def top_labels(probabilities: Floats, labels: Sequence[str]) -> Names:
    return np.array([labels[best] for best in probabilities.argmax(axis=1)], str)


def score(model: Model, examples: Examples) -> Scores:
    probabilities = model.runtime.run(examples.inputs)["probabilities"]
    return Scores.of(examples, top_labels(probabilities, model.manifest.labels))


def baseline(known: Examples, examples: Examples) -> Scores:
    """Score always answering the class that is commonest in `known`."""
    ((commonest, _),) = Counter(known.labels.tolist()).most_common(1)
    return Scores.of(examples, np.full(len(examples.labels), commonest))
