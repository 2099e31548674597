"""TensorFlow Serving as the runtime: its model folders and config, and a gRPC client."""
