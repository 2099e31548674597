"""The class, the live board, and one athlete's history."""

import time
from dataclasses import dataclass

import segno
from flask import Response, render_template, request

from fitmotion.errors import NotFoundError
from server.context import services
from server.pages.sheets import sets_csv
from server.pages.site import Page, blueprint, coach, go_to, utc_offset_min
from server.services.accounts import User
from server.services.results import WEEK_S, weekly_totals
from serving.live import Live

_WEEKS_SHOWN = 12
_WORKOUTS_A_PAGE = 30
_QUIET_S = 10
_GONE_S = 1800


@dataclass(frozen=True)
class _Tile:
    """`quiet_s` is how long an unfinished workout has sent nothing, once that is worth a look."""

    athlete: User
    training: bool = False
    live: Live | None = None
    quiet_s: float | None = None


@blueprint.get("/")
def class_page() -> Page:
    product = services()
    rows = [
        (
            athlete,
            product.workouts.recent(athlete, WEEK_S),
            next(product.workouts.of(athlete, limit=1), None),
        )
        for athlete in product.classes.athletes(coach())
    ]
    return render_template(
        "class.html", rows=rows, code=product.classes.code(coach()), link=_link()
    )


@blueprint.post("/class/open")
def open_class() -> Page:
    services().classes.open(coach())
    return go_to("class_page")


@blueprint.post("/class/close")
def close_class() -> Page:
    services().classes.close(coach())
    return go_to("class_page")


@blueprint.get("/class/code.svg")
def class_qr_code() -> Page:
    if (link := _link()) is None:
        raise NotFoundError("the class is closed")
    picture = segno.make(link, micro=False).svg_inline(scale=6, light="#fff")
    picture = picture.replace("<svg ", '<svg xmlns="http://www.w3.org/2000/svg" ', 1)
    return Response(picture, mimetype="image/svg+xml")


@blueprint.get("/live")
def live_board() -> Page:
    tiles = map(_tile, services().classes.athletes(coach()))
    return render_template(
        "live.html",
        tiles=sorted(tiles, key=lambda tile: not tile.training),
        library=services().actions.library(coach()),
    )


@blueprint.get("/athletes/<key>")
def athlete_page(key: str) -> Page:
    product = services()
    athlete = product.classes.athlete(coach(), key)
    recent = product.workouts.recent(athlete, _WEEKS_SHOWN * WEEK_S)
    listed = product.workouts.of(athlete, request.args.get("before", type=float), _WORKOUTS_A_PAGE)
    results = list(map(product.workouts.summary, listed))
    return render_template(
        "athlete.html",
        athlete=athlete,
        weeks=weekly_totals(recent, _WEEKS_SHOWN, utc_offset_min()),
        results=results,
        attempts=product.skeletons.attempts(athlete, _WORKOUTS_A_PAGE),
        more=len(results) == _WORKOUTS_A_PAGE,
        library=product.actions.library(coach()),
    )


@blueprint.get("/athletes/<key>/sets.csv")
def athlete_csv(key: str) -> Page:
    workouts, athlete = services().workouts, services().classes.athlete(coach(), key)
    return sets_csv(athlete, map(workouts.summary, workouts.of(athlete)))


@blueprint.post("/athletes/<key>/remove")
def remove_athlete(key: str) -> Page:
    services().classes.leave(services().classes.athlete(coach(), key))
    return go_to("class_page")


def _link() -> str | None:
    code = services().classes.code(coach())
    return (
        code
        and f"{services().settings.public_url or request.host_url.rstrip('/')}/app/#class={code}"
    )


def _tile(athlete: User) -> _Tile:
    workouts = services().workouts
    latest = next(workouts.of(athlete, limit=1), None)
    cursor = workouts.uploads.cursor(latest.id) if latest else None
    if latest is None or cursor is None:
        return _Tile(athlete)
    quiet_s = time.time() - cursor.heard_at
    if quiet_s > _GONE_S or workouts.ending(latest) is not None:
        return _Tile(athlete)
    return _Tile(athlete, True, cursor.live, quiet_s if quiet_s > _QUIET_S else None)
