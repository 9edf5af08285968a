"""The fields of the requests that run an original, as pyml_run.m and pyml_derive.m read them."""

import itertools
from collections.abc import Sequence
from typing import Any

import numpy as np

from pyml.parity.core.matlab.lexer import Source
from pyml.parity.core.model import Case, Draw, Form, Pair
from pyml.parity.core.spec import Derivation, Output
from pyml.parity.core.target import Target
from pyml.parity.core.values import OMITTED, Array, Value, cell, passed
from pyml.parity.sides.octave.copy import Copy
from pyml.parity.sides.octave.effects import OctaveClock
from pyml.parity.sides.octave.playing import OctavePlayer
from pyml.parity.sides.octave.session import plain
from pyml.parity.sides.side import OctaveChannel, Request

# Code with one of these words can change what a later call does, so cases run one by one.
_LASTING = frozenset(
    {"global", "persistent", "format", "fclose", "clear", "clearvars", "cd", "chdir"}
    | {"addpath", "rmpath", "restoredefaultpath", "evalin", "assignin"}
)


class Fields:
    def __init__(self, pair: Pair, target: Target) -> None:
        self.common = {"setup": pair.setup, "folder": str(pair.folder.resolve())}
        self.player = OctavePlayer(target)
        self.has_classes = "classdef" in target.words or target.restores
        self._target = target
        self._lasting = not _LASTING.isdisjoint(target.words)
        self._fresh = target.starts_afresh

    def shared(
        self, forms: Sequence[Form], request: Request, channels: Sequence[OctaveChannel], copy: Copy
    ) -> dict[str, Any]:
        """Returns what a request asks of every case alike, as pyml_run.m reads it."""
        is_script = self._target.is_script
        compared = {0: []} if is_script else _compared_fields(request.outputs)
        fields = {
            "code": self.player.code(copy.code, forms),
            "has_classes": self.has_classes,
            "asked": 1 if is_script else request.asked,
            "keep": np.array([[position + 1 for position in compared]], float),
            "compared_fields": [*compared.values()],
            "channels": [{"name": c.name, "settings": c.settings()} for c in channels],
            "keep_state": request.keep_state,
        }
        if is_script:
            wanted = [output.root for output in request.outputs]
            fields["presets"] = list(request.names)
            fields["wanted"] = [*wanted, "pyml_uncleared"] if wanted else []
        return fields

    def of_cases(
        self,
        cases: Sequence[Case],
        request: Request,
        channels: Sequence[OctaveChannel],
        copy: Copy,
        is_watched: bool,
    ) -> dict[str, Any]:
        """Returns the rest of the request: the cases, where the code is, and how to run them.

        `is_watched` says that each call has draws or figures to be taken.
        """
        is_script = self._target.is_script
        asked = 1 if is_script else request.asked
        # Arguments travel in columns, unless the cases differ in which of them they pass.
        columns = dict(zip(Case._fields, zip(*cases, strict=True), strict=True))
        rows, streams = columns["values"], columns["stream"]
        kinds = set(map(type, itertools.chain.from_iterable(rows)))
        if listed := type(OMITTED) in kinds or any(form.keyword for form in cases[0].forms):
            rows = tuple((_listed(case),) for case in cases)
        careful = is_script or is_watched or self._lasting or not asked
        careful = careful or any(channel.careful for channel in channels)
        careful = careful or any(columns["globals"]) or not set(columns["asked"]) <= {None, asked}
        fields = {
            "copy": list(map(str, copy.folders)),
            "columns": _columns(rows),
            "listed": listed,
            "streams": np.array([streams], float),
            "careful": careful,
        }
        if not careful:
            return fields
        fresh = np.full((1, len(cases)), self._fresh and not request.keep_state)
        fresh[0, 0] = self._fresh
        files = self._target.files.items()
        return {
            **fields,
            **self.common,
            "fresh": fresh,
            "timed": not is_script and any(isinstance(c, OctaveClock) for c in channels),
            "counts": np.array([[asked if c.asked is None else c.asked for c in cases]], float),
            "globals": cell([dict(case.globals) for case in cases]),
            "stateful": [file.stem for file, source in files if "persistent" in source.words],
            "playbacks": [_playback(case.draws) for case in cases],
            "script": str(copy.file) if is_script else "",
        }

    def deriving(
        self,
        derivations: Sequence[Derivation],
        names: Sequence[str],
        rows: Sequence[tuple[Value, ...]],
        streams: Sequence[int],
        wanted: Sequence[str],
    ) -> dict[str, Any]:
        """Returns the request for a spec's `let` and `where` statements on these rows."""
        names = list(names)
        steps = [_step(derivation, names) for derivation in derivations]
        return {
            **self.common,
            "steps": steps,
            "columns": [*_columns(rows)] if rows[0] else [cell([], (0, len(rows)))],
            "streams": np.array([streams], float),
            "wanted": np.array([[names.index(name) + 1 for name in wanted]], float),
        }


def _compared_fields(outputs: Sequence[Output]) -> dict[int, list[str]]:
    """Returns the fields that are compared of the value at each position; none if all of it is."""
    returned = [output for output in outputs if not output.channel]
    compared = {}
    for position in sorted({output.position for output in returned}):
        paths = [output.fields for output in returned if output.position == position]
        compared[position] = sorted({path[0] for path in paths}) if all(paths) else []
    return compared


def _listed(case: Case) -> Array:
    """Returns a case's arguments as one cell, with options named and omitted arguments left out."""
    return cell(passed(case.values, [form.keyword for form in case.forms]))


def _columns(rows: Sequence[tuple[Value, ...]]) -> list[Array]:
    """Returns a cell for each argument, with its value in every row."""
    return [cell(column) for column in zip(*rows, strict=True)]


def _playback(draws: tuple[Draw, ...] | None) -> Value:
    """Returns earlier draws in the form in which Octave plays them back."""
    if not draws:
        return np.zeros((0, 0))
    return plain([draw._asdict() | {"bounds": np.array([draw.bounds], float)} for draw in draws])


def _step(derivation: Derivation, names: list[str]) -> dict[str, Any]:
    """Returns a `let` or `where` as an anonymous function of the names that it uses.

    The name that it defines is added to `names`.
    """
    root, *fields = derivation.name.split(".")
    code = f"({derivation.code})"
    if fields:
        path = ", ".join(f"'{field}'" for field in fields)
        code = f"setfield({root if root in names else 'struct()'}, {path}, {code})"
    uses = [name for name in names if name in Source(code).words]
    if root and root not in names:
        names.append(root)
    return {
        "code": f"@({', '.join(uses)}) {code}",
        "uses": np.array([[names.index(name) + 1 for name in uses]], float),
        "target": names.index(root) + 1 if root else 0,
        "constant": not uses,
    }
