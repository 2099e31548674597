"""Analysing each kind of file in this process, and showing the result to a person."""

from collections.abc import Callable
from functools import cached_property
from itertools import groupby
from pathlib import Path
from typing import Any

import click

from cli.common import (
    live_repertoire,
    local_registry,
    native_chatter_muted,
    print_sets,
    print_table,
    unused_name,
)
from fitmotion.clock import clock
from fitmotion.files import opened
from fitmotion.imu.read import read_recording
from fitmotion.kinds import task_of
from fitmotion.skeleton.read import read_skeleton
from fitmotion.video.read import LARGEST_FILE_BYTES, decode_frames
from fitmotion.wifi.read import read_capture
from serving import imu, skeleton, video, wifi
from serving.model import Model
from serving.registry import starter


class Analyst:
    """Each model is loaded when the first file needs it."""

    def __init__(self, guide: str | None, plot: bool) -> None:
        self._guide, self._plot = guide, plot

    def analyze(self, path: Path) -> tuple[Any, Callable[[Any], None]]:
        """Return the result, and what prints it."""
        ways: dict[str, tuple[Callable[[Path], Any], Callable[[Any], None]]] = {
            imu.TASK: (self._phone, _show_phone),
            skeleton.TASK: (self._skeleton, _show_skeleton),
            wifi.TASK: (self._wifi, _show_poses),
            video.TASK: (self._video, _show_intent),
        }
        work, show = ways[task_of(path)]
        return work(path), show

    def _phone(self, path: Path) -> imu.Analysis:
        recording = read_recording(path)
        found = imu.analyze(self._repertoire, recording, self._guide)
        if self._plot:
            from cli.plot import save_plot

            picture = unused_name(path.resolve().stem, ".png")
            save_plot(recording, found.sets, click.format_filename(path), picture)
            click.echo(f"drew {picture}", err=True)
        return found

    def _skeleton(self, path: Path) -> skeleton.SkeletonAnalysis:
        read, model = read_skeleton(path), self._model(skeleton.TASK)
        with native_chatter_muted():
            return skeleton.analyze(model, read, skeleton.shipped_standards(), self._guide)

    def _wifi(self, path: Path) -> wifi.Poses:
        capture = read_capture(path)
        model = self._model(wifi.TASK)
        counter = self._model(skeleton.TASK)
        with native_chatter_muted():
            return wifi.with_sets(
                wifi.estimate(model, capture), counter, skeleton.shipped_standards(), self._guide
            )

    def _video(self, path: Path) -> video.Intent:
        model = self._model(video.TASK)
        with opened(path, LARGEST_FILE_BYTES) as file, native_chatter_muted():
            return video.watch(
                model, decode_frames(file, video.frame_size(model)), video.Wearer.new(model)
            )[0]

    @cached_property
    def _repertoire(self) -> imu.Repertoire:
        return live_repertoire()

    @cached_property
    def _model(self) -> Callable[[str], Model]:
        registry = local_registry()
        return registry.live if registry else starter


def _show_phone(found: imu.Analysis) -> None:
    click.echo(f"{clock(found.duration_s)} of motion")
    print_sets(found.sets)
    if lost_s := sum(gap.end_s - gap.start_s for gap in found.gaps):
        click.echo(f"nothing was recorded for {lost_s:.1f} s of it")


def _show_skeleton(found: skeleton.SkeletonAnalysis) -> None:
    click.echo(
        f"{clock(found.duration_s)} of a {'2D' if found.flat else '3D'} skeleton: {found.exercise}"
    )
    _show_postures(found.sets)


def _show_poses(found: wifi.Poses) -> None:
    click.echo(f"{len(found.frames)} poses{', SIMULATED' * found.simulated}; --json gives them")
    _show_postures(found.sets)


def _show_postures(sets: list[skeleton.PoseSet]) -> None:
    print_sets(sets)
    rows = [
        (number, rep, "-" if posture.score is None else posture.score, posture.cue or "")
        for number, each in enumerate(sets, start=1)
        for rep, posture in enumerate(each.postures, start=1)
    ]
    if rows:
        print_table(("set", "rep", "form", "cue"), rows)


def _show_intent(found: video.Intent) -> None:
    click.echo(f"{len(found.frames)} frames")
    changes = (next(run) for _, run in groupby(found.frames, lambda each: (each.now, each.coming)))
    print_table(
        ("from", "now", f"in {found.lead_s:g} s"),
        ((f"{each.time_s:.2f} s", each.now, each.coming) for each in changes),
    )
