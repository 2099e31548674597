"""Counting as the motion arrives, from the last few seconds alone. A count never goes down."""

from dataclasses import dataclass, replace

from fitmotion.movement.repetitions import Pattern
from fitmotion.movement.sets import REST_S, Movement, describe, search_span

_LOOK_BACK = 0.2
_SETTLED = 0.1
"""A repetition counts once the signal has run on past it for this many periods."""
_OVERDUE = 2.0
"""After this many periods with no match, the movement may have changed: it is learnt afresh."""
_SHORTEST_SPAN_S = 2.5


@dataclass(frozen=True)
class Tally:
    """The latest set: its number from 1, and the times between which it has been counted.

    `pattern` is None once that set is over.
    """

    number: int = 0
    exercise: str = ""
    reps: int = 0
    start_s: float = 0.0
    until_s: float = 0.0
    looks_like: str | None = None
    pattern: Pattern | None = None


def advance(tally: Tally, movement: Movement) -> Tally:
    """Count what `movement`, the recent past, shows beyond what `tally` has already counted."""
    if tally.pattern is None:
        return _started(tally, movement)
    period_s = tally.pattern.period_s
    tally = _continued(tally, tally.pattern, movement)
    idle_s = movement.end_s - tally.until_s
    if idle_s > REST_S + period_s:
        tally = replace(tally, pattern=None)
    return _started(tally, movement) if idle_s > _OVERDUE * period_s else tally


def _continued(tally: Tally, pattern: Pattern, movement: Movement) -> Tally:
    from_s = tally.until_s - _LOOK_BACK * pattern.period_s
    settled_s = movement.end_s - _SETTLED * pattern.period_s
    found = [
        repetition
        for repetition in movement.repetitions(pattern, from_s, movement.end_s)
        if repetition.end_s <= settled_s
    ]
    if not found or found[0].start_s - tally.until_s > max(REST_S, pattern.period_s):
        return tally
    counted = replace(tally, reps=tally.reps + len(found), until_s=found[-1].end_s)
    return _renamed(counted, movement)


def _started(tally: Tally, movement: Movement) -> Tally:
    """Look for a set that is under way and that the tally has no pattern for."""
    room = max(tally.until_s, movement.origin_s), movement.end_s
    spans = movement.evidence.between(*room).active_spans(movement.guide, doubt=0.5)
    if not spans or spans[-1][1] < movement.end_s - REST_S:
        return tally
    span = max(spans[-1][0], room[0]), spans[-1][1]
    if span[1] - span[0] < _SHORTEST_SPAN_S:
        return tally
    pattern, chains = search_span(movement, span, room)
    if not chains:
        return tally
    found = describe(movement, chains[-1])
    if found.exercise == tally.exercise and found.start_s - tally.until_s <= REST_S:
        return replace(tally, reps=tally.reps + found.reps, until_s=found.end_s, pattern=pattern)
    return Tally(
        tally.number + 1,
        found.exercise,
        found.reps,
        found.start_s,
        found.end_s,
        found.looks_like,
        pattern,
    )


def _renamed(tally: Tally, movement: Movement) -> Tally:
    """A name given after three repetitions may improve with more; the count carries on."""
    evidence = movement.evidence.between(tally.start_s, tally.until_s)
    if not len(evidence.middles_s):
        return tally
    name = evidence.name(movement.guide)
    return replace(tally, exercise=name.exercise, looks_like=name.looks_like)
