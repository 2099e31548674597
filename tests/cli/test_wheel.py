import json
import subprocess
import sys
import zipfile
from pathlib import Path

from hatchling.builders.wheel import WheelBuilder

ROOT = Path(__file__).parents[2]


def test_the_wheel_holds_all_that_analyze_needs(tmp_path):
    (wheel,) = WheelBuilder(str(ROOT)).build(directory=str(tmp_path), versions=["standard"])
    zipfile.ZipFile(wheel).extractall(tmp_path / "site")
    command = [sys.executable, "-m", "cli", "analyze", "--json", "fitmotion/sample/workout.csv"]
    output = subprocess.check_output(command, cwd=tmp_path / "site")
    assert len(json.loads(output)["sets"]) == 2
