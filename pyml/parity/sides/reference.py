"""What a port is held to: the original, run live or read from a recording.

Every reference answers the cases that it knows. What else it can do is optional, and a phase that
needs a capability is skipped without it.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Literal, Protocol

if TYPE_CHECKING:
    from pyml.parity.core.errors import ParityError
    from pyml.parity.core.location import Place
    from pyml.parity.core.matlab.parser import Parsed
    from pyml.parity.core.model import Case, Outcome
    from pyml.parity.core.spec import Derivation
    from pyml.parity.core.target import Target
    from pyml.parity.core.values import Handle, Value
    from pyml.parity.sides.folder import Usage
    from pyml.parity.sides.side import BranchChannel, Channel, Request


class Reference(Protocol):
    target: Target
    version: str  # of Octave
    draws: bool  # whether it has been seen to draw random numbers
    plots: bool
    # Of the last batch. They size the next one, and say how long to wait; no result reads them.
    seconds_per_case: float
    bytes_per_case: float

    def run(
        self, cases: Sequence[Case], request: Request, meanwhile: Callable[[], None] | None = None
    ) -> list[Outcome]:
        """Returns an outcome for each case. `meanwhile` is work to do while Octave is busy."""

    def usage(self) -> Usage:
        """Returns the files on which its answers depend."""

    def stand_ins(self) -> Sequence[str]:
        """Returns the functions that pyml has supplied, because Octave lacks or mistakes them."""

    @property
    def live(self) -> LiveReference | None:
        """Itself, if it can answer inputs that it has never seen."""

    @property
    def instruments(self) -> Instruments | None:
        """The means to run edited copies of its code, if it has them."""


class LiveReference(Reference, Protocol):
    takes: int  # how many arguments; negative where that is not fixed
    gives: int  # and how many outputs
    let_draws: bool  # whether a spec's `let` has drawn random numbers

    def derive(
        self,
        derivations: Sequence[Derivation],
        names: list[str],
        rows: list[tuple[Value, ...]],
        streams: Sequence[int],
        wanted: Sequence[str],
    ) -> list[tuple[Value, ...] | None]:
        """Returns the `wanted` variables after each row's `let`s; None where a `where` fails."""

    def distrust(self) -> None:
        """Discards its answers from earlier checks. Raises Outdated if any has been reused."""

    def load(self, file: Path) -> Value:
        """Returns the variables in a .mat file, as a struct."""

    @property
    def preamble(self) -> list[str]:
        """The Octave statements that load the packages and stand-ins that it needs."""

    def channel(self, name: Literal["printed", "pictures", "work", "clock"]) -> Channel:
        """Returns the channel that watches what a call prints, draws, costs or takes."""

    def obstacle_behind(self, outcome: Outcome, only_outcome: bool) -> ParityError | None:
        """Returns why the original cannot run here, if this error is no refusal of an input."""

    @property
    def written(self) -> set[str]:
        """The names of the files that it has written."""

    @property
    def writes(self) -> int:
        """How often it has written one."""

    @property
    def private_folders(self) -> list[tuple[Path, str]]:
        """Those that it writes to, each with a name for it that is the same on every machine."""

    @property
    def handle_calls(self) -> HandleCalls: ...


class HandleCalls(Protocol):
    """The calls that the port has made of function handles, and that Octave had to answer."""

    count: int

    @property
    def asked(self) -> list[tuple[Handle, tuple[Value, ...], Value]]:
        """Each distinct call, with a cell of its outputs or with its error."""


class Instruments(Protocol):
    def files_in_use(self, and_named: bool = False) -> list[Parsed]:
        """Returns the user's files that have run so far, or also those that they name."""

    def as_written(self, place: Place) -> Place:
        """Returns a place in the code that ran with the user's own path and text."""

    def branches(self, refused: Collection[str] = ()) -> BranchChannel:
        """Returns a channel that traces each call through all files but the `refused`."""

    def divergences(self, cases: Sequence[Case]) -> set[str]:
        """Returns the names of the divergences that the code could meet on cases like these."""
