"""One scene per learner: gestures in; picture, events and portrait out."""
