"""A TensorFlow function to a bundle: a SavedModel and a `.tflite` file that agree with it."""

import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
import tensorflow as tf

from fitmotion.arrays import Floats
from fitmotion.errors import UnavailableError
from serving.bundle import LITERT, SAVED_MODEL, Bundle, Manifest
from serving.litert import LiteRtRuntime

Graph = Callable[[tf.Tensor], dict[str, tf.Tensor]]

_USUAL_STRAY = 1e-3
_LARGE_STRAY = 0.05
_RARE = 0.02


def export(
    graph: Graph,
    variables: Sequence[object],
    manifest: Manifest,
    extra_files: dict[str, bytes] | None = None,
) -> Bundle:
    """Export `graph`, which maps the manifest's one input to its outputs and uses `variables`."""
    ((name, shape),) = manifest.inputs.items()
    module = tf.Module()
    module.kept = list(variables)
    any_batch, one = (
        tf.function(graph, autograph=False).get_concrete_function(
            tf.TensorSpec((batch, *shape), tf.float32, name)
        )
        for batch in (None, 1)
    )
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch)
        tf.saved_model.save(module, root / SAVED_MODEL, signatures=any_batch)
        files = {
            path.relative_to(root).as_posix(): path.read_bytes()
            for path in root.rglob("*")
            if path.is_file() and path.name != "fingerprint.pb"  # It holds a random id.
        }
        # A fixed batch lets LiteRT plan its memory once and hand the whole graph to XNNPACK.
        tf.saved_model.save(module, root / "single", signatures=one)
        files[LITERT] = tf.lite.TFLiteConverter.from_saved_model(str(root / "single")).convert()
    return Bundle.sealed(manifest, files | (extra_files or {}))


def load_saved_model(bundle: Bundle) -> tuple[Graph, list[tf.Variable]]:
    """Return the bundle's graph and the variables that it needs."""
    with tempfile.TemporaryDirectory() as scratch:
        bundle.write(Path(scratch))
        loaded = tf.saved_model.load(Path(scratch) / SAVED_MODEL)
    # A signature holds its variables only weakly, so the graph keeps hold of all that was loaded.
    return lambda examples: loaded.signatures["serving_default"](examples), list(loaded.kept)


def check_agreement(bundle: Bundle, examples: Floats, expected: dict[str, Floats]) -> None:
    """Raise an error unless both exports give the outputs that the trained model did."""
    graph, _variables = load_saved_model(bundle)
    exports = {
        "SavedModel": graph(tf.constant(examples)),
        "LiteRT": LiteRtRuntime(bundle.files[LITERT]).run(examples),
    }
    for name, outputs in exports.items():
        for output, wanted in expected.items():
            strays = np.abs(outputs[output] - wanted).reshape(len(wanted), -1).max(axis=1)
            strays /= max(np.abs(wanted).max(), 1)
            # Not the maximum: rounding can send a rare example down another branch of a tree.
            if not np.median(strays) < _USUAL_STRAY or np.mean(strays > _LARGE_STRAY) > _RARE:
                raise UnavailableError(
                    f"the {name} export of {bundle.manifest.version} strays from the trained "
                    f"model by up to {strays.max():.3f}"
                )
