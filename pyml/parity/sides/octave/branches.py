"""The channel that traces an original through its branches."""

import collections
import math
import re
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Any

from pyml.parity.core.coverage import MOST_WORK, BranchSite, BranchTrace, Visit
from pyml.parity.core.matlab.branches import ANONYMOUS, branches
from pyml.parity.core.matlab.parser import Parsed
from pyml.parity.core.matlab.rewrite import Edit
from pyml.parity.core.model import Outcome
from pyml.parity.core.target import Target
from pyml.parity.core.values import Value
from pyml.parity.sides.octave.copy import Copies
from pyml.parity.sides.side import BranchChannel, OctaveChannel

_NO_RESIDUAL = 1e308


class OctaveBranches(OctaveChannel, BranchChannel):
    def __init__(
        self, target: Target, files: Sequence[Parsed], copies: Copies, refused: Collection[str]
    ) -> None:
        """`refused` are files that Octave could not parse once they were instrumented."""
        self.sites: list[BranchSite] = []
        self._sources: dict[str, str] = {}
        self.unread: list[str] = []
        self._edits: dict[str, list[Edit]] = {}
        entries: dict[int, str] = {}
        holders = collections.defaultdict(list)
        for parsed in files:
            # A bare name with no file is one of Octave's own functions.
            if not parsed.file and target.code[0] != "@":
                continue
            file = str(parsed.file or ANONYMOUS)
            self._sources[file] = (target.files[parsed.file] if parsed.file else target.source).text
            if parsed.ok and file not in refused:
                found = branches(parsed, copies.source_map(parsed.file))
                entries |= {len(self.sites) + number: name for number, name in found.names.items()}
                for name, function in found.held:
                    holders[name].append((file, function))
                sites, self._edits[file] = found.numbered(len(self.sites))
                self.sites += sites
            else:
                self.unread.append(file)
        for number, name in entries.items():
            site = self.sites[number]
            # Only a file's first function can be named from another file.
            held = [h for h in holders[name] if h[0] == site.file or name == Path(site.file).stem]
            self.sites[number] = site._replace(holders=(*site.holders, *held))
        if len(self.sites) == len(entries) == 1 and not target.is_script and target.file:
            self.sites, self._edits = [], {}  # the original alone, with no test: it ran, and is all
        self.counts_main = not target.subfunction
        self._copies = copies
        self.rewritings = (self._instrument,)

    @property
    def sources(self) -> dict[str, str]:
        return self._sources

    @property
    def is_read(self) -> bool:
        return bool(self._sources) and next(iter(self._sources)) not in self.unread

    def _instrument(self, parsed: Parsed) -> list[Edit]:
        return self._edits.get(str(parsed.file or ANONYMOUS), [])

    def refused(self, outcomes: Sequence[Outcome]) -> set[str]:
        errors = (self._copies.as_users(outcome.error) for outcome in outcomes)
        syntax = [error for error in errors if re.search("parse error|syntax error", error)]
        return {file for file in self._edits if any(file in error for error in syntax)}

    def settings(self) -> dict[str, Any]:
        return {"slots": 2 * len(self.sites), "limit": MOST_WORK}

    def read(self, raw: Value) -> BranchTrace:
        (_, work, *_), *rows = raw.T.tolist()
        visits = {
            int(slot) - 1: Visit(times, wrong, _known(near), _known(total))
            for slot, times, wrong, near, total in rows
        }
        return BranchTrace(visits, work)


def _known(residual: float) -> float:
    return residual if abs(residual) < _NO_RESIDUAL else math.inf
