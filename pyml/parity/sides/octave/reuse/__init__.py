"""Reusing the original's answers from its last check, where only the port has changed since."""
