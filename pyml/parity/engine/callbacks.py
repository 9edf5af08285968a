"""Function handles that only Octave can evaluate: what they need, and what they cost."""

import re
from collections.abc import Sequence
from pathlib import Path

from pyml.parity.core.matlab.lexer import Source
from pyml.parity.core.model import DEFAULT_CASES, Case
from pyml.parity.core.values import Handle, Value, parts_of, within
from pyml.parity.sides.bench import Bench
from pyml.parity.sides.reference import LiveReference

_TRIED = 8
_MOST_CALLS = 5000  # at a few milliseconds each
_FEWEST = 50
_DEFINED = re.compile(r"(?m)^[ \t]*function\b(?:[^=(\n]*=)?\s*(\w+)")


def affordable_cases(original: LiveReference, bench: Bench, cases: Sequence[Case]) -> int | None:
    """Returns a smaller number of cases for a port that makes many calls back to
    Octave; else None.
    """
    tried = cases[:_TRIED]
    if not any(isinstance(value, Handle) for case in tried for value in within(case.values)):
        return None
    before = original.handle_calls.count
    bench.port.run(tried, bench.request)
    count = _MOST_CALLS * len(tried) // max(original.handle_calls.count - before, 1)
    return max(count, _FEWEST) if count < DEFAULT_CASES else None


def subfunctions_of(file: Path | None) -> dict[str, str]:
    """Returns, for each function that only this file can name, a handle's code that
    works anywhere.
    """
    if file is None:
        return {}
    source = Source.read(file)
    owner = file.name if source.is_script else file.stem
    return {own: f"@{owner}>{own}" for own in _DEFINED.findall(source.code) if own != owner}


def with_subfunctions(value: Value, codes: dict[str, str]) -> Value:
    """Returns a captured value with its handles rewritten to reach these subfunctions by their
    `codes`.
    """
    if not codes:
        return value
    if split := parts_of(value):
        value = split[1]([with_subfunctions(part, codes) for part in split[0]])
    if not isinstance(value, Handle):
        return value
    if value.code[1:] in codes:
        return Handle(codes[value.code[1:]], {})
    source = Source(value.code if value.code.startswith("@(") else "")
    used = sorted(source.words & codes.keys() - set(source.parameters))
    return Handle(value.code, {name: Handle(codes[name], {}) for name in used} | value.captured)
