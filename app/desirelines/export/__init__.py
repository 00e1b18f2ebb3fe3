"""Pictures made without a screen."""
