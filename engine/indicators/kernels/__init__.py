"""The kernels of the built-in indicators of a frame."""
