"""What the original and the port have in common: cases and a request in, outcomes out."""

import contextlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, Protocol

from pyml.parity.core.conventions import Conventions
from pyml.parity.core.coverage import BranchSite
from pyml.parity.core.matlab.rewrite import Rewriting
from pyml.parity.core.model import Case, Outcome
from pyml.parity.core.spec import Output
from pyml.parity.core.values import Value


class Channel:
    """Watches the calls of one side. What it saw of each is `Outcome.channels[name]`."""

    name: str


class OctaveChannel(Channel):
    """Its other half is `pyml_channel_<name>(action, settings, printed)`, in the glue.

    The action is 'open' and 'close' around a batch, and 'before' and 'after' around each call.
    What 'after' returns is given to `read`.
    """

    careful = False  # whether calls must run one by one, which also gives it their printed text
    is_reusable = True  # whether what it sees follows from a case and its settings alone
    rewritings: tuple[Rewriting, ...] = ()  # with any, the batch runs on a private copy
    afterwards: tuple[Rewriting, ...] = ()  # made on the text that all channels' rewritings give

    def settings(self) -> dict[str, Any]:
        return {}

    def read(self, raw: Value) -> Any:
        return raw


class PortChannel(Channel):
    edits_port = False  # whether what runs is a trial edit, and not the user's code

    @contextlib.contextmanager
    def batch(self, function: Callable[..., Any]) -> Iterator[Callable[..., Any]]:
        """Surrounds a batch, and yields what is to be called in the port's place."""
        yield function

    def before(self) -> None:
        pass

    def after(self, returned: Any) -> Any:
        """`returned` is None if the call raised."""


class BranchChannel(Channel):
    """Traces either side through its branches. What it saw of a call is a `BranchTrace`."""

    name = "branches"
    sites: Sequence[BranchSite]
    unread: Sequence[str]  # the files that could not be instrumented
    compiled: Sequence[str] = ()  # and those with code that a library compiles
    counts_main = True  # whether the first function of the first file is among those to reach

    @property
    def sources(self) -> dict[str, str]:
        """The text of each file, with the one that defines the original or the port first."""
        raise NotImplementedError

    @property
    def is_read(self) -> bool:
        raise NotImplementedError

    def extend(self) -> bool:
        """Returns whether the last batch ran code that had no sites, and has them now."""
        return False

    def refused(self, outcomes: Sequence[Outcome]) -> set[str]:
        """Returns the files that, by these errors, no longer parse once they are instrumented."""
        return set()


@dataclass(frozen=True)
class Request:
    """All that is wanted of a run. A script asked for no outputs returns all its variables."""

    names: Sequence[str] = ()  # of the arguments, or of a script's preset variables
    outputs: tuple[Output, ...] = ()
    asked: int = 1  # how many outputs Octave is asked for, those marked ~ included
    channels: tuple[Channel, ...] = ()  # beside those that the outputs name
    by_name: bool = False  # the outputs are a script's variables, which the port returns by name
    conventions: Conventions = Conventions()  # noqa: RUF009  (it is frozen)
    plots: bool = False  # the original has been seen to plot, so the port is likely to
    as_matlab: bool = False  # MATLAB's documented answers are wanted, whatever the pair's dialect
    keep_state: bool = False  # only the first case starts afresh
    afresh: bool = False  # the original is to run, even if an earlier check has its answers
    # Seconds for a call that may lie outside the user's domain. No fault on it is the user's:
    # one that hangs or crashes Octave raises Stalled.
    probe: float | None = None

    def watching(self, *channels: Channel) -> "Request":
        return replace(self, channels=(*self.channels, *channels)) if channels else self

    @property
    def roots(self) -> list[str]:
        """The names of the returned values, in the order of `Outcome.values`."""
        slots = {output.slot: output.root for output in self.outputs if not output.channel}
        return [slots[slot] for slot in sorted(slots)]

    @property
    def compared_channels(self) -> list[str]:
        """Those that are outputs. What they saw follows the returned values, in this order."""
        return [o.channel for o in sorted(self.outputs, key=lambda o: o.slot) if o.channel]


class Side(Protocol):
    def run(self, cases: Sequence[Case], request: Request) -> list[Outcome]: ...
