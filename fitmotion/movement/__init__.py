"""Sets and repetitions in any evenly sampled series of shape (time, channels)."""
