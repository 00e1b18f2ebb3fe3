"""Notes to samples. Nothing here imports the app."""
