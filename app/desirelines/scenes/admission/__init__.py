"""A learner that lets calls into a link, drawn as a sea and its coast."""
