"""The mini-program's source, by WeChat's own compilers and typings, and its unit tests."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
SOURCE = ROOT / "miniprogram"

pytestmark = pytest.mark.skipif(
    not (shutil.which("npm") and (SOURCE / "node_modules").exists()),
    reason="needs Node.js 20 or later, and `npm ci` in miniprogram/",
)


def run(*command):
    done = subprocess.run(command, cwd=SOURCE, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout[-4000:] + done.stderr


@pytest.mark.parametrize("script", ["check", "test"])
def test_npm_run(script):
    run("npm", "run", script)


def test_the_shipped_bundle_is_what_the_source_builds(tmp_path):
    run("node", "web/build.js", tmp_path)
    built, shipped = (
        {path.name: path.read_bytes() for path in folder.iterdir()}
        for folder in (tmp_path, ROOT / "server/built_app")
    )
    assert [name for name in built | shipped if built.get(name) != shipped.get(name)] == []


@pytest.mark.skipif(sys.platform != "linux", reason="runs the Linux builds of wcc and wcsc")
@pytest.mark.parametrize(("compiler", "suffix"), [("wcc", "wxml"), ("wcsc", "wxss")])
def test_wechats_compiler_accepts_every_file_and_not_a_broken_one(compiler, suffix, tmp_path):
    binary = shutil.copy(
        SOURCE / "node_modules/miniprogram-compiler/bin/linux" / compiler, tmp_path
    )
    Path(binary).chmod(0o755)
    patterns = (f"*.{suffix}", f"templates/*.{suffix}", f"pages/*/*.{suffix}")
    files = [f"./{path.relative_to(SOURCE)}" for each in patterns for path in SOURCE.glob(each)]
    assert len(files) > 5
    for file in files:
        run(binary, file, *(files if suffix == "wxml" else []))
    (tmp_path / f"broken.{suffix}").write_text("<view>{{ a b }} } {")
    with pytest.raises(AssertionError):
        run(binary, tmp_path / f"broken.{suffix}")


def test_every_built_in_exercise_can_be_announced_in_wechat():
    from fitmotion.exercises.catalogue import builtin_slugs

    for language in ("en", "zh"):
        assert {path.stem for path in (SOURCE / "voice" / language).iterdir()} > {*builtin_slugs()}
