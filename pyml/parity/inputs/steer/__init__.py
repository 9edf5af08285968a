"""Searching a domain for inputs that take a given branch. Start at searches.py."""
