"""Turns what people do into commands."""
