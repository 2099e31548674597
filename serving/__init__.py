"""From a recording to a result: model files, the registry, runtimes and the pipeline."""
