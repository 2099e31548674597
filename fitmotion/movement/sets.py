"""Which sets were done? The model says where to look, and the repetitions say where a set is.

The thresholds were chosen on the development people of docs/benchmarks.md.
"""

import heapq
from bisect import bisect, insort
from dataclasses import dataclass
from itertools import pairwise
from statistics import fmean, median

from msgspec import Struct

from fitmotion.arrays import Floats
from fitmotion.movement.evidence import Evidence
from fitmotion.movement.form import Form
from fitmotion.movement.repetitions import Pattern, Repetition, find_repetitions, learn_pattern
from fitmotion.movement.runs import split_at_pauses
from fitmotion.movement.tempo import best_period_s

REST_S = 6.0
"""A longer pause ends a set."""
_LEAST_REPS = 3
_LEAST_REPS_WHEN_GUIDED = 2
_LEAST_MEAN_LIKENESS = 0.62
_LEAST_ACTIVITY = 0.6
_LEAST_ACTIVITY_WHEN_GUIDED = 0.5
_SLOWEST_STRIDE_S = 1.5
_DOUBT_AT_WALKING_PACE = 0.15
_MORE_IF_IRREGULAR = 0.2
_LEAST_REGULARITY = 0.62
_FULL_REGULARITY = 2.5
"""A chain's regularity is its likeness over the least, summed: ten clean repetitions give 3.
A few stretches of anything resemble their own average, so a short chain must be very regular."""
_SHORTEST_SPAN_S = 2.5
_LONGEST_LESSON_S = 60.0
"""A pattern is learnt from at most this much of a span."""
_LEAST_SHARE = 0.05
_MARGIN_S = 12.0
"""How far beyond the model's span a set may run on."""
_STRAY = 0.08
"""One or two repetitions that stand apart count only if they are nearly as alike as usual."""
_UNBROKEN = 0.5
"""Beyond that span, a pause of more than this many periods ends the set."""

Span = tuple[float, float]
Chain = list[Repetition]


class Set(Struct, frozen=True):
    """Repetitions of one exercise with no rest between them.

    `tempo_s` is the usual time from one repetition to the next. `confidence` is the model's mean
    probability for the exercise, or None for one that it does not know. In a guided workout,
    `looks_like` is the exercise that the model sees in place of the one that was named. In a
    `confirmed` set, a person has vouched for the exercise and the count. A hold has 0 `reps`.
    """

    exercise: str
    start_s: float
    end_s: float
    reps: int
    tempo_s: float
    confidence: float | None
    looks_like: str | None
    repetitions: list[Repetition]
    confirmed: bool = False
    form: Form | None = None


@dataclass(frozen=True)
class Movement:
    """A series, a model's evidence about it, and the exercise that the athlete named, if any.

    Row 0 of `series` is at `origin_s`. A cycle that swings less than `least_swing` is ignored.
    """

    series: Floats
    rate_hz: float
    least_swing: float
    evidence: Evidence
    guide: str | None = None
    origin_s: float = 0.0
    least_reps: int = _LEAST_REPS

    @property
    def end_s(self) -> float:
        return self.origin_s + len(self.series) / self.rate_hz

    def cut(self, start_s: float, end_s: float) -> tuple[Floats, float]:
        """Return the rows between two times, and the time of the first."""
        first, last = (max(0, round((s - self.origin_s) * self.rate_hz)) for s in (start_s, end_s))
        return self.series[first:last], self.origin_s + first / self.rate_hz

    def repetitions(self, pattern: Pattern, start_s: float, end_s: float) -> list[Repetition]:
        rows, origin_s = self.cut(start_s, end_s)
        return find_repetitions(rows, self.rate_hz, pattern, origin_s)


def find_sets(movement: Movement) -> list[Set]:
    """Return the sets in order of time."""
    chains: list[Chain] = []
    # What the model is sure of goes first, so that its pattern is not learnt from a pause too.
    for doubt in (0, 1):
        _claim(movement, movement.evidence.active_spans(movement.guide, doubt), chains)
    return _joined(movement, chains)


def _claim(movement: Movement, spans: list[Span], chains: list[Chain]) -> None:
    """Add to `chains`, which are kept in order, what `spans` hold that none of them has taken."""
    # Longest first: its pattern runs on through the scraps where the model changed its mind.
    waiting = sorted((start_s - end_s, start_s, end_s) for start_s, end_s in spans)
    while waiting:
        span = heapq.heappop(waiting)[1:]
        rooms = _rooms(chains, span, (movement.origin_s, movement.end_s))
        pieces = [piece for room in rooms if (piece := _overlap(span, room))]
        if pieces == [span]:
            _, found = search_span(movement, span, rooms[0])
            for chain in found:
                insort(chains, chain, key=_start_s)
            if any(chain[0].start_s < span[1] and chain[-1].end_s > span[0] for chain in found):
                pieces = [span]
            else:
                pieces = [(span[0] + _LONGEST_LESSON_S, span[1])]
        for start_s, end_s in pieces:
            heapq.heappush(waiting, (start_s - end_s, start_s, end_s))


def search_span(movement: Movement, span: Span, room: Span) -> tuple[Pattern | None, list[Chain]]:
    """Return what repeats in `span`, and its credible chains, which may run on within `room`."""
    pattern = _pattern_of(movement, span, room)
    if pattern is None or pattern.swing < movement.least_swing:
        return None, []
    found = movement.repetitions(pattern, *_widened(span, _MARGIN_S, room))
    if not found:
        return None, []
    usual = median(repetition.likeness for repetition in found)
    belonging = [
        repetition
        for unbroken in split_at_pauses(found, _UNBROKEN * pattern.period_s)
        if any(span[0] <= each.middle_s <= span[1] for each in unbroken)
        and (len(unbroken) >= _LEAST_REPS or _mean_likeness(unbroken) >= usual - _STRAY)
        for repetition in unbroken
    ]
    chains = split_at_pauses(belonging, max(REST_S, pattern.period_s))
    return pattern, [chain for chain in chains if _credible(movement, chain)]


def describe(movement: Movement, chain: Chain) -> Set:
    """Name a chain of at least two repetitions."""
    name = _evidence_of(movement, chain).name(movement.guide)
    return Set(
        exercise=name.exercise,
        start_s=chain[0].start_s,
        end_s=chain[-1].end_s,
        reps=len(chain),
        tempo_s=_tempo_s(chain),
        confidence=name.confidence,
        looks_like=name.looks_like,
        repetitions=chain,
    )


def _pattern_of(movement: Movement, span: Span, room: Span) -> Pattern | None:
    lesson = span[0], min(span[1], span[0] + _LONGEST_LESSON_S)
    evidence = movement.evidence.between(*lesson)
    if not len(evidence.middles_s):
        return None
    hint = evidence.period_hint()
    period_s = best_period_s(movement.cut(*lesson)[0], movement.rate_hz, hint, _LEAST_SHARE)
    if period_s is None:
        return None
    rows, origin_s = movement.cut(*_widened(lesson, 2 * period_s, room))
    core_s = lesson[0] - origin_s, lesson[1] - origin_s
    return learn_pattern(rows, movement.rate_hz, period_s, core_s)


def _credible(movement: Movement, chain: Chain) -> bool:
    """The longer and more regular a chain is, the less the model needs to be sure of it."""
    guide = movement.guide
    regularity = len(chain) * (_mean_likeness(chain) - _LEAST_MEAN_LIKENESS)
    if (
        len(chain) < (_LEAST_REPS_WHEN_GUIDED if guide else movement.least_reps)
        or regularity < _LEAST_REGULARITY * movement.least_reps / _LEAST_REPS
    ):
        return False
    doubt = min(regularity / _FULL_REGULARITY, 1)
    needed = _LEAST_ACTIVITY_WHEN_GUIDED if guide else _LEAST_ACTIVITY
    needed += (1 - doubt) * _MORE_IF_IRREGULAR
    if guide and guide not in movement.evidence.labels and _tempo_s(chain) < _SLOWEST_STRIDE_S:
        # Walking is regular too, and only the model can tell it from a move that nobody taught it.
        doubt *= _DOUBT_AT_WALKING_PACE
    return _evidence_of(movement, chain).activity(guide, doubt) >= needed


def _tempo_s(chain: Chain) -> float:
    return round(median(b.middle_s - a.middle_s for a, b in pairwise(chain)), 2)


def _evidence_of(movement: Movement, chain: Chain) -> Evidence:
    return movement.evidence.between(chain[0].start_s, chain[-1].end_s)


def _joined(movement: Movement, chains: list[Chain]) -> list[Set]:
    """Describe the chains, joining those of one exercise that only a change of grip parts."""
    sets: list[Set] = []
    for chain in chains:
        found = describe(movement, chain)
        if (
            sets
            and sets[-1].exercise == found.exercise
            and found.start_s - sets[-1].end_s <= REST_S
        ):
            found = describe(movement, sets.pop().repetitions + chain)
        sets.append(found)
    return sets


def _rooms(chains: list[Chain], span: Span, whole: Span) -> list[Span]:
    """Return the stretches between the ordered chains that have enough in common with `span`."""
    first, last = (bisect(chains, time_s, key=_start_s) for time_s in span)
    between = (
        (
            chains[index - 1][-1].end_s if index else whole[0],
            chains[index][0].start_s if index < len(chains) else whole[1],
        )
        for index in range(first, last + 1)
    )
    return [room for room in between if _overlap(span, room)]


def _mean_likeness(chain: Chain) -> float:
    return fmean(repetition.likeness for repetition in chain)


def _start_s(chain: Chain) -> float:
    return chain[0].start_s


def _overlap(one: Span, other: Span) -> Span | None:
    start_s, end_s = max(one[0], other[0]), min(one[1], other[1])
    return (start_s, end_s) if end_s - start_s >= _SHORTEST_SPAN_S else None


def _widened(span: Span, margin_s: float, room: Span) -> Span:
    return max(span[0] - margin_s, room[0]), min(span[1] + margin_s, room[1])
