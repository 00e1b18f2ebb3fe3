"""Each scene's experiment, run with the kernels that the scene uses."""
