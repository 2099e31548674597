"""What is stored about a workout, and what is shown of it."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import date, datetime, timedelta, timezone

from msgspec import Struct

from fitmotion.imu.units import Source
from fitmotion.movement.sets import Set
from serving.imu import Gap

WEEK_S = 7 * 86_400


class Workout(Struct, frozen=True):
    """What was declared when the workout was opened.

    `exercise` is set if it is guided. The steps of one run of a routine share a `session`.
    `started_at` is Unix time: by the phone's word, since it may upload days later.
    """

    id: str
    athlete: str
    source: Source
    exercise: str | None
    session: str | None
    started_at: float


class Result(Struct, frozen=True, kw_only=True):
    """A workout and what was found in it; there are no sets until it is `finished`.

    `complete` says that the phone declared how many batches it sent and that exactly those are
    here. `error` says why the motion could not be judged. Times in `sets` and `gaps` are seconds
    from the first accelerometer reading. `comment` is the coach's.
    """

    id: str
    source: Source
    exercise: str | None
    session: str | None
    started_at: float
    finished: bool = False
    complete: bool = False
    batches: int = 0
    model: str | None = None
    duration_s: float = 0.0
    sets: list[Set] = []
    gaps: list[Gap] = []
    error: str | None = None
    comment: str = ""


class Week(Struct):
    """Totals from a Monday. A routine counts as one workout, and `form` is the sets' mean."""

    monday: date
    workouts: int = 0
    sets: int = 0
    reps: int = 0
    active_s: int = 0
    form: int | None = None


def blank_result(workout: Workout) -> Result:
    return Result(
        id=workout.id,
        source=workout.source,
        exercise=workout.exercise,
        session=workout.session,
        started_at=workout.started_at,
    )


def weekly_totals(newest_first: Iterable[Result], count: int, utc_offset_min: int) -> list[Week]:
    """Return the last `count` weeks in order, ending with this one, in the athlete's time zone."""
    zone = timezone(timedelta(minutes=utc_offset_min))
    today = datetime.now(zone).date()
    first = today - timedelta(days=today.weekday(), weeks=count - 1)
    weeks = [Week(first + timedelta(weeks=index)) for index in range(count)]
    sessions, scores = set(), defaultdict[int, list[int]](list)
    for result in newest_first:
        index = (datetime.fromtimestamp(result.started_at, zone).date() - first).days // 7
        if index < 0:
            break
        if result.sets:
            index = min(index, count - 1)
            week, session = weeks[index], result.session or result.id
            scores[index] += [each.form.score for each in result.sets if each.form]
            week.workouts += session not in sessions
            sessions.add(session)
            week.sets += len(result.sets)
            week.reps += sum(each.reps for each in result.sets)
            week.active_s += round(sum(each.end_s - each.start_s for each in result.sets))
    for index, own in scores.items():
        weeks[index].form = round(sum(own) / len(own)) if own else None
    return weeks
