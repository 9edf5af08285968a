"""Finds where and why the two sides differ. `diagnose.py` is the way in."""
