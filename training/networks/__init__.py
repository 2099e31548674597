"""The graphs: each takes raw input, so that serving has nothing to prepare."""
