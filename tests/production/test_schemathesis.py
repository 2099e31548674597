import subprocess
import sys
from pathlib import Path

from benchmarks.local_server import new_token, running_server


def test_schemathesis_finds_no_server_error(tmp_path):
    """Wi-Fi and video answer 503 by design until a model is trained, and two routes end the
    session.
    """
    left_out = "estimate_pose|predict_intent|delete_account|sign_out"
    with running_server() as (_, port):
        command = [
            *(
                Path(sys.executable).with_name("schemathesis"),
                "run",
                f"http://127.0.0.1:{port}/openapi.json",
            ),
            *(
                "--header",
                f"Authorization: Bearer {new_token('admin')}",
                "--exclude-operation-id-regex",
                left_out,
            ),
            *(
                "--checks",
                "not_a_server_error",
                "--phases",
                "coverage,fuzzing",
                "--max-examples",
                "25",
                "--seed",
                "1",
            ),
            *("--suppress-health-check", "all", "--exclude-path", "/api/v1/imu/predict"),
        ]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout[-6000:]
