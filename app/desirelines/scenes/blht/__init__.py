"""A creature that feels only walls, and grows a tree of short memories to tell places apart."""
