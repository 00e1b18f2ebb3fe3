"""Learning rules as numba kernels over arrays. They know no clock and no picture."""
