"""Desire Lines: a small learner's memory as a flow of light."""
