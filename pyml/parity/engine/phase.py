"""A phase of a check: it takes the findings so far, and returns new ones or why it was skipped."""

import logging
import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from pyml.parity.core import steps
from pyml.parity.core.accepted import Signature
from pyml.parity.core.model import Pair, Progress, Settings
from pyml.parity.core.target import Target
from pyml.parity.engine.findings import Findings
from pyml.parity.engine.prepared import Prepared

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Check:
    """What every phase may use."""

    pair: Pair
    settings: Settings
    ready: Prepared
    progress: Progress
    # Runs another whole check, passing over these differences, to test advice.
    agrees: Callable[[Pair, frozenset[Signature]], bool]

    @property
    def target(self) -> Target:
        return self.ready.subject.target


class Skip(NamedTuple):
    """Why a phase had nothing to do. That is logged, where one that is cut short is reported."""

    reason: str


Work = Callable[[Check, Findings], Findings | Skip]


@dataclass(frozen=True)
class Phase:
    name: str
    work: Work
    # A phase that has a share of the time left is optional: the check goes on if it fails.
    share: float | None = None
    seconds: float = math.inf  # a limit on that share
    # Whether a pass would rest on it, were it cut short.
    is_needed: Callable[[Findings], bool] = lambda findings: False

    def __call__(self, check: Check, findings: Findings) -> Findings:
        check.progress(self.name)
        _log.info("Phase: %s", self.name)
        if self.share is None:
            return self._done(check, findings)
        with steps.attempt(self.name, self.share, self.seconds, lambda: self.is_needed(findings)):
            return self._done(check, findings)
        return findings

    def _done(self, check: Check, findings: Findings) -> Findings:
        outcome = self.work(check, findings)
        if isinstance(outcome, Skip):
            _log.info("Nothing to do, as %s", outcome.reason)
            return findings
        return outcome
