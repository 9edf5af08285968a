"""Whether what a pair prints and writes is among its results."""

from collections.abc import Sequence
from dataclasses import replace

from pyml.parity.core.effort import Effort
from pyml.parity.core.model import Case
from pyml.parity.sides.port import Port
from pyml.parity.sides.reference import LiveReference
from pyml.parity.sides.side import Request

_BATCHES = (slice(1), slice(1, 4), slice(4, 16))


def default_channels(
    original: LiveReference, port: Port, cases: Sequence[Case], names: Sequence[str], returns: bool
) -> list[str]:
    """Returns "printed" and "files" if they are results of a pair that declares no outputs.

    What is printed beside a returned value is not one.
    """
    if returns and not port.loaded.written:
        return []
    channels = original.channel("printed"), original.channel("work")
    request = Request(names, asked=int(returns), channels=channels)
    prints = False
    for batch in _BATCHES:
        outcomes = original.run(cases[batch], request)
        prints |= any(outcome.channels["printed"].strip() for outcome in outcomes)
        if original.plots or Effort.counted(cases[batch], outcomes, False).is_slow:
            break
    # To agree on the words of a plot would say nothing of the plot.
    printed = ["printed"] * (prints and not returns and not original.plots)
    has_files = _results_written(original, cases, request) if returns else original.written
    return printed + ["files"] * bool(has_files)


def files_left_out(
    original: LiveReference, cases: Sequence[Case], request: Request, outputs: str
) -> str:
    """Returns why a pass is not enough, if the original wrote files that were not compared."""
    names = "files" not in request.compared_channels and _results_written(original, cases, request)
    if not names:
        return ""
    return (
        f"the original writes {', '.join(names[:3])}{' and more' * (len(names) > 3)}, which was "
        f'not looked at. To compare it, declare: outputs = "{outputs}; files". '
        f'To leave it out: outputs = "{outputs}"'
    )


def _results_written(original: LiveReference, cases: Sequence[Case], request: Request) -> list[str]:
    """Returns the names of the files that the original has written, unless they are only a cache.

    A cache is written by a first call, and not by a second that finds it there.
    """
    if not (names := sorted(original.written)):
        return []
    request, counts = replace(request, keep_state=True, channels=()), []
    for repeats in (1, 2):
        before = original.writes
        original.run([*cases[: _BATCHES[-1].stop]] * repeats, request)
        counts.append(original.writes - before)
    return [] if counts[0] == counts[1] > 0 else names
