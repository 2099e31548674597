"""Training MTF-Gnet and its forecaster."""
