"""The folders and the config file that TensorFlow Serving reads. They are a cache of the store.

The config pins each version, because left alone the server takes the highest that it finds.
"""

import hashlib
import tempfile
from collections.abc import Sequence
from pathlib import Path

from filelock import FileLock
from google.protobuf import text_format

from serving.bundle import SAVED_MODEL, Bundle, Manifest
from serving.tf_serving.messages import message

CONFIG = "models.config"


def number_of(manifest: Manifest) -> int:
    """The server knows versions only by number. This one is the same on every machine."""
    return int(hashlib.sha256(manifest.version.encode()).hexdigest()[:12], 16)


def publish(folder: Path, bundles: Sequence[Bundle]) -> None:
    """List exactly these versions. Each file and folder appears whole, or not at all."""
    folder.mkdir(parents=True, exist_ok=True)
    numbers: dict[str, set[int]] = {}
    with FileLock(folder / "lock"), tempfile.TemporaryDirectory(dir=folder) as scratch:
        for bundle in bundles:
            manifest = bundle.manifest
            numbers.setdefault(manifest.task, set()).add(number_of(manifest))
            place = folder / manifest.task / str(number_of(manifest))
            if not place.exists():
                bundle.write(Path(scratch))
                place.parent.mkdir(exist_ok=True)
                Path(scratch, SAVED_MODEL).rename(place)
        config = message("ModelServerConfig")()
        for task, versions in numbers.items():
            model = config.model_config_list.config.add(
                name=task, base_path=str(folder.resolve() / task), model_platform="tensorflow"
            )
            model.model_version_policy.specific.versions.extend(sorted(versions))
        Path(scratch, CONFIG).write_text(text_format.MessageToString(config))
        Path(scratch, CONFIG).replace(folder / CONFIG)
