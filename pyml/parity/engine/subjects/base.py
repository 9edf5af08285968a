"""What a function, a script and a class each decide: arguments, outputs, reset and reproduction."""

import abc
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from pyml.parity.core.conventions import Conventions
from pyml.parity.core.errors import ParityError
from pyml.parity.core.model import Case, Outcome, Pair, Trial
from pyml.parity.core.proposals import Proposal
from pyml.parity.core.spec import Inputs, Output, parse_outputs
from pyml.parity.core.target import Target
from pyml.parity.core.values import SEQUENCE, Invocation
from pyml.parity.core.values.forms import is_played
from pyml.parity.engine.effects import default_channels
from pyml.parity.sides.port import Loaded, Port
from pyml.parity.sides.reference import LiveReference
from pyml.parity.sides.side import Request


@dataclass(frozen=True)
class ChosenOutputs:
    text: str  # as an outputs spec
    request: Request
    notes: Sequence[str] = ()
    omissions: Sequence[str] = ()
    proposals: Sequence[Proposal] = ()  # that would leave the omissions out on purpose


class SharedOutputs(NamedTuple):
    """The outputs that both sides have, and what there is to say of the others."""

    names: list[str]
    notes: Sequence[str] = ()
    omissions: Sequence[str] = ()
    proposals: Sequence[Proposal] = ()
    handles: Sequence[str] = ()  # of graphics: arbitrary numbers, which stand for the figure


class PortCall(NamedTuple):
    """A case as Python code, for a subject to build a reproduction from."""

    loaded: Loaded
    text: str  # the call of the port itself
    sequence: Sequence[Invocation]  # the earlier calls of a function, or the methods of an object
    with_arguments: Callable[[Sequence[Any]], str]  # writes that call for other arguments


class Subject(abc.ABC):
    outputs_by_name = False  # whether its outputs are variables, which have no order
    is_one_call = True  # so that a captured call, or one inferred spec, makes a whole case

    def __init__(self, target: Target) -> None:
        self.target = target

    def fitted(self, loaded: Loaded) -> Loaded:
        """Returns the port, set to be reset between cases if the original is."""
        return replace(loaded, starts_afresh=self.target.starts_afresh)

    def with_calls(
        self, inputs: Inputs | None, pair: Pair, original: LiveReference, loaded: Loaded
    ) -> tuple[Inputs | None, str]:
        """Returns the inputs with any sequence of calls added, and what that leaves unchecked."""
        if inputs and any(group.kind == "call" for group in inputs.groups):
            raise ParityError("in inputs: 'call' is for the methods of a class")
        return inputs, ""

    def argument_names(
        self, inputs: Inputs | None, original: LiveReference, loaded: Loaded, cases: Sequence[Case]
    ) -> Sequence[str]:
        """Returns a name for each argument. Raises if the original cannot take so many."""
        counts = {len(case.values) for case in cases}
        counts |= {len(inputs.arguments)} if inputs else set()
        if len(counts) != 1:
            raise ParityError(
                f"every case must have the same number of arguments, not {sorted(counts)}"
            )
        (count,) = counts
        names = list(inputs.arguments) if inputs else self._parameters(loaded)[:count]
        names += [f"arg{place + 1}" for place in range(len(names), count)]
        keywords = [form.keyword for form in cases[0].forms if form.keyword] if cases else []
        if 0 <= original.takes < count - len(keywords) + 2 * len({*keywords} - {SEQUENCE}):
            raise ParityError(
                f"the original takes {original.takes} argument{'s' * (original.takes != 1)}, "
                f"but the inputs are {count}: {', '.join(names)}"
            )
        return names

    def declared_outputs(self, text: str | None) -> str | None:
        """Returns the user's `outputs`, with any that this kind of original always has."""
        return text

    def choose_outputs(
        self,
        text: str | None,
        names: Sequence[str],
        original: LiveReference,
        port: Port,
        cases: Sequence[Case],
        conventions: Conventions = Conventions(),  # noqa: B008  (it is frozen)
    ) -> ChosenOutputs:
        """Returns what to compare: the outputs in `text`, or else those that the port returns."""
        request = Request(names, conventions=conventions, by_name=self.outputs_by_name)
        shared = SharedOutputs([])
        if text is None:
            shared = self._shared_outputs(original, port, cases, request)
            channels = default_channels(original, port, cases, names, bool(shared.names))
            # The original may change an object or a map that it is given, for its caller.
            if any(is_played(f for f in case.forms if not f.keyword) for case in cases[:1]):
                channels.append("arguments")
            text = "; ".join(shared.names + channels + ["figure"] * bool(shared.handles))
            ignored = conventions.extended((name, "ignored") for name in shared.handles)
            request = replace(request, conventions=ignored)
        outputs, asked = parse_outputs(text)
        if not self.outputs_by_name and 0 <= original.gives < asked:
            raise ParityError(
                f"the original has {original.gives} output{'s' * (original.gives != 1)}, "
                f"but {asked} {'is' if asked == 1 else 'are'} to be compared: {text}"
            )
        request = replace(request, outputs=self._ordered(outputs), asked=asked)
        return ChosenOutputs(text, request, shared.notes, shared.omissions, shared.proposals)

    def unanswered(
        self, inputs: Inputs, original: LiveReference, request: Request, cases: Sequence[Case]
    ) -> str:
        """Returns why a part of the original cannot be compared on such cases; empty if all can."""
        return ""

    @abc.abstractmethod
    def octave_statements(self, trial: Trial, names: Sequence[Any], request: Request) -> list[str]:
        """Returns the code that runs a case in Octave, once the variables `names` hold it."""

    @abc.abstractmethod
    def python_statements(self, trial: Trial, call: PortCall) -> list[str]:
        """Returns the code that runs a case in Python, and prints the answer."""

    @abc.abstractmethod
    def _parameters(self, loaded: Loaded) -> list[str]:
        """Returns the names of the arguments, for cases that come without a spec."""

    @abc.abstractmethod
    def _shared_outputs(
        self, original: LiveReference, port: Port, cases: Sequence[Case], request: Request
    ) -> SharedOutputs: ...

    def _ordered(self, outputs: tuple[Output, ...]) -> tuple[Output, ...]:
        return outputs


def first_answered(
    original: LiveReference | None, port: Port, cases: Sequence[Case], request: Request
) -> Trial:
    """Returns the first case that the port answers, and the original if given; else the last."""
    trial = Trial(Case((), ()), Outcome(error="no case"), Outcome(error="no case"))
    start = 0
    while batch := cases[start : (start := 4 * start + 1)]:
        originals = original.run(batch, request) if original else [Outcome()] * len(batch)
        batch = [case._replace(draws=o.draws) for case, o in zip(batch, originals, strict=True)]
        ports = port.run(batch, replace(request, plots=original.plots) if original else request)
        for trial in map(Trial, batch, originals, ports):
            if trial.port.misdrawn or not (trial.original.error or trial.port.error):
                return trial
    return trial


def omission(why: str, compared: Sequence[str]) -> str:
    return f'{why}. To leave that out, declare: outputs = "{"; ".join(compared)}"'
