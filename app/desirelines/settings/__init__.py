"""Every setting, declared once, and the layers that fill them in."""
