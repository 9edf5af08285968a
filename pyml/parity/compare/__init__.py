"""Decides whether the outcomes of the two sides agree. `judge.py` is the way in."""
