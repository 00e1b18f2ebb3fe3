"""A Dyna-style Q-learner in a maze."""
