"""Compares the figures that two sides drew, by what they show. `parts.py` is the way in."""
