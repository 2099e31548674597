"""A stand-in for `tensorflow_model_server`, on its official stubs, that runs real SavedModels.

As its docs say of the real one, it rereads its config at intervals, serves the versions that the
config pins, and only logs one that fails to load.
"""

import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import grpc
import tensorflow as tf
from google.protobuf import text_format
from tensorflow_serving.apis import (
    get_model_status_pb2,
    model_service_pb2_grpc,
    predict_pb2,
    prediction_service_pb2_grpc,
)
from tensorflow_serving.config import model_server_config_pb2


class Server(
    prediction_service_pb2_grpc.PredictionServiceServicer,
    model_service_pb2_grpc.ModelServiceServicer,
):
    def __init__(self):
        self.models = {}

    def reread(self, path):
        config = text_format.Parse(path.read_text(), model_server_config_pb2.ModelServerConfig())
        self.models = {
            (each.name, number): self.models.get((each.name, number))
            or tf.saved_model.load(f"{each.base_path}/{number}")
            for each in config.model_config_list.config
            for number in each.model_version_policy.specific.versions
        }

    def Predict(self, request, context):  # noqa: N802
        inputs = {name: tf.constant(tf.make_ndarray(each)) for name, each in request.inputs.items()}
        reply = predict_pb2.PredictResponse()
        for name, output in (
            self._asked(request, context).signatures["serving_default"](**inputs).items()
        ):
            reply.outputs[name].float_val.extend(output.numpy().ravel())
        return reply

    def GetModelStatus(self, request, context):  # noqa: N802
        self._asked(request, context)
        status = {"version": request.model_spec.version.value, "state": "AVAILABLE"}
        return get_model_status_pb2.GetModelStatusResponse(model_version_status=[status])

    def _asked(self, request, context):
        model = self.models.get((request.model_spec.name, request.model_spec.version.value))
        return model or context.abort(grpc.StatusCode.NOT_FOUND, "Servable not found for request")


if __name__ == "__main__":
    flags = dict(flag[2:].split("=") for flag in sys.argv[1:])
    servicer, server = Server(), grpc.server(ThreadPoolExecutor(4))
    prediction_service_pb2_grpc.add_PredictionServiceServicer_to_server(servicer, server)
    model_service_pb2_grpc.add_ModelServiceServicer_to_server(servicer, server)
    server.add_insecure_port(f"127.0.0.1:{flags['port']}")
    server.start()
    while True:
        servicer.reread(Path(flags["model_config_file"]))
        time.sleep(int(flags["model_config_file_poll_wait_seconds"]))
