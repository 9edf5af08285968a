"""Calling a port on cases: each call gets its own arguments, Octave's draws and a deadline."""

import collections
import contextlib
import copy
import functools
import inspect
import logging
import pickle
import pkgutil
import sys
import traceback
from collections.abc import Callable, Iterator, Sequence
from itertools import zip_longest
from pathlib import Path
from typing import Any

import numpy as np

from pyml.parity.core.budget import OutOfBudget
from pyml.parity.core.errors import ParityError, Stalled, tolerated
from pyml.parity.core.model import Case, Form, Outcome
from pyml.parity.core.values import (
    OMITTED,
    Dictionary,
    Instance,
    Invocation,
    SavedObject,
    Unplayable,
    Value,
    is_sparse,
    saved_objects,
    within,
)
from pyml.parity.core.values.forms import converter, is_played
from pyml.parity.core.values.literals import assignments
from pyml.parity.sides.conventions import Handing, Keywords, as_dealt
from pyml.parity.sides.port.call import Binding
from pyml.parity.sides.port.draws import Replay
from pyml.parity.sides.port.effects import PortFiles, PortPrinted
from pyml.parity.sides.port.figures.channels import PortFigures, Unshown
from pyml.parity.sides.port.guard import Heartbeat, Overran, guarded
from pyml.parity.sides.port.handed import Handed, chunks
from pyml.parity.sides.port.loading import Loaded, describe, load
from pyml.parity.sides.port.ownership import is_raised_on_purpose
from pyml.parity.sides.port.playing import PortArguments, ReturnedFunction, played
from pyml.parity.sides.port.saved import PortObjects
from pyml.parity.sides.port.shared import with_globals
from pyml.parity.sides.port.state import State
from pyml.parity.sides.side import PortChannel, Request

_log = logging.getLogger(__name__)
_IMMUTABLE = (float, int, str, bool, complex, np.generic, type(None))
_COMPARED: dict[str, Callable[[], PortChannel]] = {
    "figure": PortFigures,
    "printed": PortPrinted,
    "files": PortFiles,
    "arguments": PortArguments,
}


class Port:
    """`Outcome.values` starts with what a call returned, whole."""

    def __init__(self, loaded: Loaded, timeout: float) -> None:
        self.loaded = loaded
        self.regrouped = ""  # the last draw that it took in another shape than Octave's
        self.reverses_draws = False  # it has asked for a matrix of them with the sizes reversed
        self.objects = PortObjects(loaded)
        self._timeout = timeout
        self._replay = Replay()
        self._overflowed = False
        self._named: dict[str, Loaded] = {}

    def run(self, cases: Sequence[Case], request: Request) -> list[Outcome]:
        """A case's `draws` are played back to the port."""
        surroundings = self.loaded.surroundings
        surroundings.folder.keeps_state = request.keep_state
        outcomes = self._run(cases, request)
        is_experiment = bool(request.channels or request.probe)
        while not is_experiment and surroundings.supply(o.error for o in outcomes if o.error):
            outcomes = self._run(cases, request)
        return outcomes

    def _run(self, cases: Sequence[Case], request: Request) -> list[Outcome]:
        outcomes: list[Outcome] = []
        channels = [channel for channel in request.channels if isinstance(channel, PortChannel)]
        channels += [_COMPARED[name]() for name in request.compared_channels]
        if request.plots and not any(isinstance(channel, Unshown) for channel in channels):
            channels.append(Unshown())
        self._load_converters(request)
        timeout = min(request.probe or self._timeout, self._timeout)
        try:
            with (
                self._surroundings(channels, timeout) as own,
                played(own, self.loaded, cases, self._replay.rng) as (function, state),
            ):
                self._call_each(function, state, cases, request, channels, outcomes)
        except Unplayable:  # as when a replay lacks a handle's value, or a `through` fails
            if request.probe:
                raise Stalled(len(outcomes)) from None
            raise
        except Overran:
            if request.probe:
                raise Stalled(min(len(outcomes), len(cases) - 1)) from None
            culprit = assignments(request.names, cases[min(len(outcomes), len(cases) - 1)].values)
            limit = f"{self._timeout:g} s"
            raise ParityError(f"the port gave no answer within {limit} for {culprit}") from None
        return outcomes

    def _call_each(
        self,
        function: Callable[..., Any],
        state: State | None,
        cases: Sequence[Case],
        request: Request,
        channels: Sequence[PortChannel],
        outcomes: list[Outcome],
    ) -> None:
        """Appends each case's outcome, so that the caller can tell at which one a fault came.

        Plain cases go in chunks, whose arguments are checked for changes all at once.
        """
        call, compared = Binding(self.loaded, request.names), request.compared_channels
        rules = enumerate(map(request.conventions.rule, request.names))
        may_change = [place for place, rule in rules if rule.may_change]
        is_plain = not (channels or request.conventions or Heartbeat.announce or state)
        waiting = collections.deque(chunks(cases, is_plain))
        forms, converters = None, []
        while waiting:
            chunk = waiting.popleft()
            if chunk[0].forms is not forms:
                forms = chunk[0].forms
                converters = self._converters(forms, request)
            if Heartbeat.announce:
                Heartbeat.announce(assignments(request.names, chunk[0].values))
            self.objects.begin(request.conventions)
            handed = Handed(chunk, converters, [*may_change, *_places_of_objects(chunk[0])])
            for case, arguments in zip(chunk, handed.rows(), strict=True):
                if case.draws:
                    case = case._replace(draws=as_dealt(request.conventions, case.draws))
                if state:
                    state.restore()
                if case.globals:
                    with with_globals(self.loaded.function, case.globals):
                        outcome = self._call(function, call, case, arguments, channels)
                else:
                    outcome = self._call(function, call, case, arguments, channels)
                if channels:
                    outcome = outcome.with_channels(outcome.channels, compared)
                outcomes.append(outcome)
            if (changed := handed.changed()) is not None:
                if len(chunk) > 1:  # again one by one, to see which call did it
                    del outcomes[-len(chunk) :]
                    waiting.extendleft([case] for case in reversed(chunk))
                elif not outcomes[-1].error:
                    outcomes[-1] = outcomes[-1]._replace(changed=changed)

    @property
    def all_loaded(self) -> list[Loaded]:
        """The port, and the functions that the project's conventions have named so far."""
        return [self.loaded, *self._named.values()]

    def _load(self, text: str, folder: Path) -> Callable[..., Any]:
        if text not in self._named:
            self._named[text] = load(text, folder, self._timeout, beside=self.loaded)
        return self._named[text].function

    def arguments(self, case: Case, request: Request) -> list[Any]:
        """One for each of the case's values, with OMITTED left in place."""
        self.objects.begin(request.conventions)
        values = zip(self._converters(case.forms, request), case.values, strict=True)
        return [value if value is OMITTED else to(value) for to, value in values]

    def is_given_the_same(self, one: Case, other: Case, request: Request) -> bool:
        """Returns whether the conventions keep from the port all that differs in two cases.

        A field may be `not passed`, or a `through` may drop it. In any doubt they do not.
        """
        self._load_converters(request)
        self.objects.begin(request.conventions)
        columns = zip(self._converters(one.forms, request), one.values, other.values, strict=True)
        changed = [(to, values) for to, *values in columns if values[0] is not values[1]]
        with tolerated(Exception, Overran), self._alone():  # a `through` is the user's code
            given = ([v if v is OMITTED else to(v) for v in values] for to, values in changed)
            return all(pickle.dumps(first) == pickle.dumps(second) for first, second in given)
        return False

    def _load_converters(self, request: Request) -> None:
        """Imports what the conventions name, before the port's own modules could hide it."""
        for text in request.conventions.converters:
            self._load(text, request.conventions.folder)

    def _converters(self, forms: Sequence[Form], request: Request) -> list[Callable[[Value], Any]]:
        conventions = request.conventions
        if not (conventions or is_played(forms)):
            return list(map(self._converter, forms))
        sparse = "csc_matrix" if self.loaded.expects_sparse_matrices else "csc_array"
        handing = Handing(
            conventions, sparse, lambda text: self._load(text, conventions.folder), self.objects
        )
        parameters = self.loaded.signature.parameters.values() if self.loaded.signature else ()
        defaults = [None if each.default is each.empty else each.default for each in parameters]
        named = zip(request.names, forms, [*defaults, *[None] * len(forms)], strict=False)
        handed = [functools.partial(handing.argument, *each) for each in named]
        if conventions:
            return list(handed)
        plain = map(self._converter, forms)
        return [functools.partial(_by_contents, *each) for each in zip_longest(plain, handed)]

    def _converter(self, form: Form) -> Callable[[Value], Any]:
        convert = converter(form)
        if self.loaded.expects_sparse_matrices:
            return lambda value: _with_sparse_matrices(convert(value))
        return convert

    @contextlib.contextmanager
    def _surroundings(
        self, channels: Sequence[PortChannel], timeout: float
    ) -> Iterator[Callable[..., Any]]:
        # A port that plots unasked must not open windows or leave figures behind.
        may_plot = "matplotlib.pyplot" in sys.modules or "pyplot" in self.loaded.source
        unshown: contextlib.AbstractContextManager[object] = contextlib.nullcontext()
        if may_plot and not any(isinstance(channel, Unshown) for channel in channels):
            from pyml.parity.sides.port.figures.sandbox import sandbox

            unshown = sandbox()
        with contextlib.ExitStack() as stack:
            stack.enter_context(guarded(timeout))  # first, as threads take turns in it
            stack.enter_context(unshown)
            stack.enter_context(self.loaded.surroundings.visible())
            stack.enter_context(self._replay.installed(self.loaded.function))
            stack.enter_context(np.errstate(all="ignore", over="call", call=self._note_overflow))
            function = self.loaded.function
            for channel in channels:
                function = stack.enter_context(channel.batch(function))
            yield function

    def _alone(self) -> contextlib.AbstractContextManager[object]:
        return self._surroundings((), self._timeout)

    def _note_overflow(self, *_: object) -> None:
        self._overflowed = True

    def _held(self, case: Case, arguments: Sequence[Any]) -> Callable[[], list[Any]] | None:
        """Returns what gives a case's maps and saved objects; None if it constructs objects."""
        if any(isinstance(value, Invocation | Instance) for value in within(case.values)):
            return None
        given = zip(case.values, arguments, strict=False)
        maps = [argument for value, argument in given if isinstance(value, Dictionary)]
        maps = [next(iter(each.values())) if type(each) is Keywords else each for each in maps]
        return lambda: [*maps, *self.objects.after(case.values)]

    def _call(
        self,
        function: Callable[..., Any],
        call: Binding,
        case: Case,
        arguments: Sequence[Any],
        channels: Sequence[PortChannel],
    ) -> Outcome:
        if tensors := call.tensors(case.forms):
            arguments = [_as_tensor(value, tensors.get(at)) for at, value in enumerate(arguments)]
        given, keywords = call.arranged(arguments, case.forms, self._replay.rng)
        self._overflowed = False
        self._replay.begin(case.draws or ())
        for channel in channels:
            channel.before()
            if isinstance(channel, PortArguments):
                channel.of_real_call = self._held(case, arguments)
        Heartbeat.beats[0] += 1
        returned, error, is_meant, unwritten = None, "", False, ""
        try:
            returned = function(*given, **keywords)
        except (KeyboardInterrupt, Overran, OutOfBudget, Unplayable):
            raise
        except BaseException as problem:
            if not any(channel.edits_port for channel in channels):
                self.objects.check_lacking(problem)
            error, is_meant = describe(problem), is_raised_on_purpose(problem, self.loaded.function)
            if is_meant and isinstance(problem, NotImplementedError):
                unwritten = [*traceback.walk_tb(problem.__traceback__)][-1][0].f_code.co_name
        misdrawn = self._replay.finish(raised=bool(error))
        seen = {channel.name: channel.after(returned) for channel in channels} if channels else {}
        if error:
            outcome = Outcome(error=error, misdrawn=misdrawn, channels=seen, deliberate=is_meant)
            return outcome._replace(unwritten=unwritten) if unwritten else outcome
        if case.draws:
            self.regrouped = self._replay.regrouped
            self.reverses_draws |= self._replay.is_reversed
        kept = _kept(returned, self._alone)
        return Outcome((kept,), "", (), misdrawn, None, self._overflowed, seen)


def _by_contents(
    plain: Callable[[Value], Any], handed: Callable[[Value], Any] | None, value: Value
) -> Any:
    """Returns a value as the port gets it where no convention is declared."""
    return handed(value) if handed and saved_objects([value]) else plain(value)


def _places_of_objects(case: Case) -> list[int]:
    """Returns the arguments whose changes are compared with the original's, not forbidden."""
    return [
        place
        for place, value in enumerate(case.values if is_played(case.forms) else ())
        if isinstance(value, SavedObject) or any(each.is_handle for each in saved_objects([value]))
    ]


def _as_tensor(value: Any, maker: str | None) -> Any:
    """PyTorch's shares the array's memory, so a change of it is seen as any other is."""
    if maker and isinstance(value, np.ndarray | np.number | int | float | complex):
        return pkgutil.resolve_name(maker)(np.asarray(value))
    return value


def _with_sparse_matrices(value: Any) -> Any:
    if is_sparse(value):
        from scipy.sparse import csc_matrix

        return csc_matrix(value)
    if type(value) is dict:
        return {name: _with_sparse_matrices(item) for name, item in value.items()}
    return type(value)(map(_with_sparse_matrices, value)) if type(value) in (list, tuple) else value


def _kept(value: Any, surroundings: Callable[[], Any], depth: int = 0) -> Any:
    """A copy of an answer, since a port may write its next answer into the same buffer."""
    if isinstance(value, _IMMUTABLE) or depth > 40:
        return value
    if type(value) is np.ndarray:
        return value.copy()
    if type(value) in (tuple, list):
        return type(value)([_kept(item, surroundings, depth + 1) for item in value])
    if type(value) is dict:
        return {name: _kept(item, surroundings, depth + 1) for name, item in value.items()}
    if inspect.isroutine(value) or isinstance(value, functools.partial):
        return ReturnedFunction(value, surroundings)
    if type(value).__module__.startswith(("matplotlib", "mpl_toolkits")):
        return value
    try:
        return copy.deepcopy(value)
    except Exception:  # a user's object may raise anything
        _log.debug("An answer could not be copied", exc_info=True)
        return value
