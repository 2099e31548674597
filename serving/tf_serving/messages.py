"""The messages of `tensorflow-serving-api`, without the 750 MB of TensorFlow that it imports.

descriptors.pb holds that package's own descriptors (Apache 2.0, by the TensorFlow authors).
`python -m serving.tf_serving.messages` remakes it, and a test holds it to the installed package.
"""

import importlib
from functools import cache
from pathlib import Path
from typing import Any

from google.protobuf import descriptor_pb2, message_factory

DESCRIPTORS = Path(__file__).with_name("descriptors.pb")
_MODULES = ("apis.predict_pb2", "apis.get_model_status_pb2", "config.model_server_config_pb2")


def message(name: str) -> Any:
    """Return the class of a message in the package `tensorflow.serving`."""
    return _classes()[f"tensorflow.serving.{name}"]


def official_descriptors() -> bytes:
    files: dict[str, Any] = {}

    def add(file: Any) -> None:
        for needed in file.dependencies:
            add(needed)
        files[file.name] = descriptor_pb2.FileDescriptorProto.FromString(file.serialized_pb)

    for module in _MODULES:
        add(importlib.import_module(f"tensorflow_serving.{module}").DESCRIPTOR)
    return bytes(descriptor_pb2.FileDescriptorSet(file=files.values()).SerializeToString())


@cache
def _classes() -> Any:
    return message_factory.GetMessages(
        descriptor_pb2.FileDescriptorSet.FromString(DESCRIPTORS.read_bytes()).file
    )


if __name__ == "__main__":
    DESCRIPTORS.write_bytes(official_descriptors())
