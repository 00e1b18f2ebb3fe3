"""Admission control on one link, after Brown, Tong and Singh (NIPS 1998)."""
