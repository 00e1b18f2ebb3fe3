"""Live play: the window, the wall clock and the loop between them."""
