"""The embedded runtime."""

import threading
from typing import Any

import numpy as np
from ai_edge_litert.interpreter import Interpreter

from fitmotion.arrays import Floats


class LiteRtRuntime:
    """Runs a `.tflite` file that takes one example at a time, as batching is no faster."""

    def __init__(self, content: bytes) -> None:
        self._content = content
        # An interpreter that threads share can answer wrongly without any error.
        self._thread = threading.local()

    def run(self, examples: Floats) -> dict[str, Floats]:
        """Return each named output, with one row for each of `examples`."""
        if not hasattr(self._thread, "session"):
            self._thread.session = self._open()
        interpreter, source, outputs = self._thread.session
        results = {
            name: np.empty((len(examples), *output["shape"][1:]), np.float32)
            for name, output in outputs.items()
        }
        for row, example in enumerate(examples.astype(np.float32, copy=False)):
            interpreter.set_tensor(source, example[None])
            interpreter.invoke()
            for name, output in outputs.items():
                results[name][row] = interpreter.get_tensor(output["index"])[0]
        return results

    def _open(self) -> tuple[Interpreter, int, dict[str, dict[str, Any]]]:
        interpreter = Interpreter(model_content=self._content, num_threads=1)
        interpreter.allocate_tensors()
        signature = interpreter.get_signature_runner()
        (source,) = signature.get_input_details().values()
        return interpreter, source["index"], signature.get_output_details()
