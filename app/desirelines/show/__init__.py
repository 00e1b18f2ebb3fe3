"""The piece as a pure function of its opening state and its commands."""
