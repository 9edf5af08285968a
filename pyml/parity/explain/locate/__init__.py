"""Finding the line at which a port goes wrong, from a trace of each side on the same cases.

tracing.py runs both sides with probes, matching.py pairs their values, slicing.py walks back from
the wrong output, swaps.py proves a value wrong, and locator.py draws the conclusion.
"""
