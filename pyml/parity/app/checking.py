"""One check as every interface runs it: the engine's result, with its text."""

from dataclasses import replace

from pyml.parity.core.model import Pair, Progress, Result, Settings


def checked(pair: Pair, settings: Settings, progress: Progress | None = None) -> Result:
    # Imported late: the command starts Octave before it pays for NumPy.
    from pyml.parity.engine.report.text import render
    from pyml.parity.engine.verify import verify

    result = verify(pair, settings, progress)
    return replace(result, report=render(result))
