"""Video: a clip in, small even frames out."""
