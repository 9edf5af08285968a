"""Edits that are read off the original: its statement, put into Python over the port's variables.

MATLAB does not say whether `*` is NumPy's `*` or `@`, nor which variable of the port is its `k`.
The traces do: each form is evaluated, and is kept only if it gives the value that Octave had.
scenes.py gathers those values, forms.py lists the forms, and translator.py chooses among them.
"""
