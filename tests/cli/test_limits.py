"""What is past a limit is refused by name, in a process that may not grow to hold it."""

import json
import subprocess
import sys
import zipfile

import pytest

CAPPED = """
import resource, sys
resource.setrlimit(resource.RLIMIT_DATA, (700_000_000, 700_000_000))
from cli.main import main
main(sys.argv[1:])
"""
SKELETON = '{"layout": "coco17", "rate_hz": 30, "frames": '
TEXTS = {
    "deep.json": (lambda: '{"ax": ' + "[" * 10**5 + "]" * 10**5 + "}", "nested too deeply"),
    "lists.json": (lambda: '{"ax": [' + "[]," * 2 * 10**7 + "[]]}", "1,000,000 lists"),
    "joints.json": (lambda: SKELETON + "[[" + "[1,1]," * 10**7 + "null]]}", "8,000,000 lists"),
    "frames.json": (lambda: SKELETON + "[" + "null," * 10**6 + "null]}", "330000"),
    "weeks.csv": (lambda: "time_s,ax,ay,az\n0,0,0,9.8\n1e6,0,0,9.8\n", "limit is 6"),
}


@pytest.mark.skipif(sys.platform != "linux", reason="needs Linux to cap a process's memory")
def test_each_limit_holds_under_a_cap_on_memory(tmp_path):
    causes = {name: cause for name, (_, cause) in TEXTS.items()}
    for name, (text, _) in TEXTS.items():
        (tmp_path / name).write_text(text())
    for name in ("huge.csv", "huge.dat", "huge.skeleton"):
        with (tmp_path / name).open("wb") as file:
            file.truncate(2 * 10**9)
        causes[name] = "over the limit"
    with (
        zipfile.ZipFile(tmp_path / "bomb.zip", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as bomb,
        bomb.open("a.csv", "w") as file,
    ):
        file.writelines([bytes(10**6)] * 800)
    causes["bomb.zip"] = "over the limit"

    command = [sys.executable, "-c", CAPPED, "analyze", "--json", *causes]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    errors = {line["file"]: line["error"] for line in map(json.loads, done.stdout.splitlines())}
    assert errors.keys() == causes.keys(), done.stderr
    for name, cause in causes.items():
        assert cause in errors[name]
