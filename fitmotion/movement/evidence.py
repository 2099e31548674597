"""What a model makes of a recording, window by window, and what follows from it."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from fitmotion.arrays import Floats, Ints
from fitmotion.exercises import NONE
from fitmotion.movement.runs import true_runs
from fitmotion.movement.tempo import Hint

_FLOOR = 0.02
"""Added to each probability, so that no single window can veto a name."""
_START_COST = 2.0
_SWITCH_COST = 6.0
"""In nats. Going straight from one exercise to another is rarer than confusing the two."""
_DOUBTED_REST = 0.1
_SURE_OF_ANOTHER = 0.6
_OTHER_WHEN_GUIDED = 0.4
"""How far a chore counts as the exercise that the athlete named, where the model knows that one."""


class Name(NamedTuple):
    exercise: str
    confidence: float | None
    looks_like: str | None = None


@dataclass(frozen=True)
class Evidence:
    """One row a window, in order of time; windows that a gap touches are absent.

    `probabilities` is (windows, labels), with `none` among the labels. `other` is the part of
    `none` that is deliberate movement, not rest or walking. `period_s` is the model's guess at
    the length of one repetition, or 0 from a model that makes none.
    """

    labels: tuple[str, ...]
    hop_s: float
    middles_s: Floats
    probabilities: Floats
    other: Floats
    period_s: Floats

    def between(self, start_s: float, end_s: float) -> Self:
        """Return the windows whose middles lie between two times."""
        rows = slice(*np.searchsorted(self.middles_s, [start_s, end_s]))
        return type(self)(self.labels, self.hop_s, *(column[rows] for column in self._columns))

    def then(self, later: Self) -> Self:
        """Return these windows followed by `later` ones from the same model."""
        pairs = zip(self._columns, later._columns, strict=True)
        return type(self)(self.labels, self.hop_s, *map(np.concatenate, pairs))

    @property
    def _columns(self) -> tuple[Floats, ...]:
        return self.middles_s, self.probabilities, self.other, self.period_s

    def activity(self, guide: str | None, doubt: float) -> float:
        """Return how likely these windows are to be a set. See `active_spans` for `doubt`."""
        totals = self._weighed(guide, doubt).sum(axis=0)
        return float(1 - totals[0] / totals.sum()) if len(self.middles_s) else 0.0

    def name(self, guide: str | None = None) -> Name:
        """Return the exercise that best explains all these windows, or else the `guide`."""
        if guide is not None and guide not in self.labels:
            return Name(guide, None)
        support = np.log(self.probabilities + _FLOOR).sum(axis=0)
        support[self.labels.index(NONE)] = -np.inf
        seen = self.labels[support.argmax()]
        means = dict(zip(self.labels, self.probabilities.mean(axis=0).tolist(), strict=True))
        exercise = guide or seen
        differs = seen != exercise and means[seen] >= _SURE_OF_ANOTHER
        return Name(exercise, round(means[exercise], 2), seen if differs else None)

    def period_hint(self) -> Hint | None:
        """Return the period that the windows agree on, trusting those in which little is rest."""
        if not self.period_s.all():
            return None
        weights = (1 - self._resting) ** 2 + 1e-6
        seconds = np.quantile(self.period_s, 0.5, weights=weights, method="inverted_cdf")
        return Hint(float(seconds), self.name().confidence or 0.0)

    def active_spans(self, guide: str | None, doubt: float) -> list[tuple[float, float]]:
        """Return the spans of time in which one exercise seems to go on.

        With `doubt` 0 the model is taken at its word. At 1 its "rest" counts for little, which
        suits motion that is known to repeat: apart from walking, rest does not.
        """
        likelihoods = self._weighed(guide, doubt)
        likelihoods /= likelihoods.sum(axis=1, keepdims=True)
        spans = []
        breaks = np.flatnonzero(np.diff(self.middles_s) > 5 * self.hop_s) + 1
        for middles_s, rows in zip(
            np.split(self.middles_s, breaks), np.split(likelihoods, breaks), strict=True
        ):
            states = _likeliest_states(np.log(rows + _FLOOR))
            spans += [
                (float(middles_s[first] - self.hop_s), float(middles_s[last - 1] + self.hop_s))
                for state in np.unique(states[states > 0])
                for first, last in true_runs(states == state)
            ]
        return sorted(spans)

    @property
    def _resting(self) -> Floats:
        return np.maximum(self.probabilities[:, self.labels.index(NONE)] - self.other, 0)

    def _weighed(self, guide: str | None, doubt: float) -> Floats:
        """Return (windows, states). State 0 is no set; in doubt or with a guide, 1 is any set."""
        exercises = np.delete(self.probabilities, self.labels.index(NONE), axis=1)
        resting = _DOUBTED_REST**doubt * self._resting
        if guide is None:
            claimed = 0.0
        else:
            claimed = _OTHER_WHEN_GUIDED * doubt if guide in self.labels else 1.0
        idle = resting + (1 - claimed) * self.other
        if guide is None and doubt < 1:
            return np.column_stack([idle, exercises])
        return np.column_stack([idle, exercises.sum(axis=1) + claimed * self.other])


def _likeliest_states(log_likelihoods: Floats) -> Ints:
    """Viterbi over (windows, states), where state 0 is rest and changing state has a cost."""
    count = log_likelihoods.shape[1]
    costs = np.full((count, count), _SWITCH_COST)
    costs[0, :] = costs[:, 0] = _START_COST
    np.fill_diagonal(costs, 0)
    totals = np.zeros_like(log_likelihoods)
    total = np.zeros(count)
    for row, log_likelihood in enumerate(log_likelihoods):
        totals[row] = total = (total - costs).max(axis=1) + log_likelihood
    states = np.zeros(len(totals), int)
    onward = np.zeros(count)
    for row in reversed(range(len(totals))):
        states[row] = (totals[row] - onward).argmax()
        onward = costs[states[row]]
    return states
