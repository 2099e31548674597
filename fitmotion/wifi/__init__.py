"""Wi-Fi channel state: captures from several tools in, the frames that a model sees out."""
