"""Training PyDNet, and the simulated room in which that can be tried."""
