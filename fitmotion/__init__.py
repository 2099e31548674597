"""The core: signals, movement, the exercise catalogue and the store. No Flask, no TensorFlow."""
