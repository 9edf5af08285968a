"""Accepted differences: which cases each one covers, and what still guards those."""
