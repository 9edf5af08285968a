"""A class: each case makes an object, and calls a sequence of its methods."""

import collections
import json
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from pyml.parity.core.errors import ParityError, suggestion
from pyml.parity.core.matlab.classes import Classdef
from pyml.parity.core.model import Case, Pair, Trial
from pyml.parity.core.spec import Inputs, parse_inputs, parse_outputs, repeats
from pyml.parity.core.target import Target
from pyml.parity.core.values import Construction, Invocation, Returned
from pyml.parity.core.values.literals import octave_literal
from pyml.parity.engine import restaging
from pyml.parity.engine.subjects.base import PortCall
from pyml.parity.engine.subjects.function import FunctionSubject
from pyml.parity.sides.port import Loaded, objects
from pyml.parity.sides.port.state import State
from pyml.parity.sides.reference import LiveReference
from pyml.parity.sides.side import Request

_TRIED_FIRST = 3  # calls of each method; the rest run only if it refuses all of these


class ClassSubject(FunctionSubject):
    """Its constructor is called as a function is."""

    is_one_call = False

    def __init__(self, target: Target, described: Classdef) -> None:
        super().__init__(target)
        self._class = described

    def fitted(self, loaded: Loaded) -> Loaded:
        return replace(loaded, classdef=self._class, starts_afresh=True)

    def with_calls(
        self, inputs: Inputs | None, pair: Pair, original: LiveReference, loaded: Loaded
    ) -> tuple[Inputs | None, str]:
        if inputs is None and (pair.inputs is not None or len(pair.examples)):
            raise ParityError("a class needs its inputs as a spec, or none, to be given its calls")
        declared = [group.name for group in inputs.groups if group.kind == "call"] if inputs else []
        for name in declared:
            is_setter = name.removeprefix("set.") in self._class.properties
            if not (name in self._class.methods or is_setter):
                hint = suggestion(name, self._class.methods)
                raise ParityError(f"in inputs: {self._class.name} has no method '{name}'.{hint}")
        return (inputs, "") if declared else self._with_inferred_calls(inputs, original, loaded)

    def _with_inferred_calls(
        self, inputs: Inputs | None, original: LiveReference, loaded: Loaded
    ) -> tuple[Inputs, str]:
        """Returns the spec with an inferred `call` for each ported method, and what it
        leaves out.
        """
        from pyml.parity.inputs.methods import infer_calls
        from pyml.parity.inputs.methods.callees import callable_methods

        names, owner = callable_methods(self._class), loaded.function
        missing = [n for n in names if isinstance(owner, type) and not objects.offers(owner, n)]
        state = State(owner)  # which the probes would change
        try:
            inferred = infer_calls(inputs, [n for n in names if n not in missing], original, loaded)
        finally:
            state.restore()
        whole = parse_inputs(inferred.spec)
        whole = whole if repeats.ALIKE in whole.places else repeats.with_calls(whole, {})
        lacking = [f"the port has nothing for {', '.join(missing)}"] * bool(missing)
        why = "; ".join([*lacking, *inferred.omissions])
        line = f"inputs = {json.dumps(whole.text)}"
        return whole, why and f"{why}. To leave that out, declare: {line}"

    def declared_outputs(self, text: str | None) -> str:
        """Returns them with both of a class's: what the last call gave, and the object after it."""
        outputs, _ = parse_outputs(text or "")
        roots = list(dict.fromkeys(output.root for output in outputs if not output.channel))
        if roots not in ([], ["result"], ["obj"], ["result", "obj"]) or "~" in (text or ""):
            raise ParityError(
                "in outputs: a class has the outputs 'result' and 'obj', in that order. "
                "Write result.METHOD for what a method gives, and obj.PROPERTY for a property"
            )
        # Words for one method leave the others to be compared as they are.
        first = [] if any(output.name == "result" for output in outputs) else ["result"]
        return "; ".join(filter(None, [*first, text, "obj" * ("obj" not in roots)]))

    def unanswered(
        self, inputs: Inputs, original: LiveReference, request: Request, cases: Sequence[Case]
    ) -> str:
        """Returns the methods of which the original refuses every call, and what to do."""
        if repeats.METHOD not in inputs.places:
            return ""
        ending_in = collections.defaultdict(list)
        for case in cases:
            for last in case.values[-1].flat[-1:]:
                if method := repeats.step_of(last.name)[1]:
                    ending_in[method].append(case)
        refusals = {}
        for part in (slice(_TRIED_FIRST), slice(_TRIED_FIRST, None)):
            tried = [(name, case) for name, own in ending_in.items() for case in own[part]]
            outcomes = original.run([case for _, case in tried], request)
            for (name, _), outcome in zip(tried, outcomes, strict=True):
                refusals[name] = outcome.error
                if not outcome.error:
                    ending_in.pop(name, None)
        if not ending_in:
            return ""
        refusal = refusals[next(iter(ending_in))]
        return (
            f"the original refused every call of {', '.join(ending_in)} ({refusal}). "
            "Declare what it takes, or delete its 'call' to leave it out: "
            f"inputs = {json.dumps(inputs.text)}"
        )

    def octave_statements(self, trial: Trial, names: Sequence[Any], request: Request) -> list[str]:
        lines = [f"obj = {self._octave_call(trial.case, names)};"]
        calls = restaging.calls_in(trial.case, trial.case.values)
        for place, call in enumerate(calls, 1):
            line = self._octave_step(*_on_its_object(call), is_shown=place == len(calls))
            lines.append(f"try, {line}\nend" if place in _raised(trial) else line)
        return [*lines, "obj"]

    def _octave_step(self, receiver: str, call: Invocation, is_shown: bool) -> str:
        """Returns one call of a sequence as Octave code, for the user to reproduce a
        failure with.
        """
        if repeats.MADE in call.name:
            return f"{octave_literal(call)};"
        if call.name.startswith("set."):
            return f"{receiver}.{call.name[4:]} = {octave_literal(call.arguments[0])};"
        method = self._class.methods[call.name]
        outputs = [f"out{at + 1}" for at in range(method.outputs)]
        line = f"[{', '.join(outputs)}] = " if outputs[1:] else "out1 = " * len(outputs)
        line += f"{self._class.name if method.is_static else receiver}.{octave_literal(call)}"
        line += ";" * (not is_shown)
        if outputs and not self._class.is_handle:
            line += f"\nif isa(out1, class(obj)), {receiver} = out1; end"
        return line

    def python_statements(self, trial: Trial, call: PortCall) -> list[str]:
        lines = [f"obj = {call.text}"]
        for place, step in enumerate(call.sequence, 1):
            receiver, step = _on_its_object(step)
            if repeats.MADE in step.name:
                lines.append(f"{receiver} = {call.with_arguments(step.arguments)}")
                continue
            line = f"{receiver}.{_python_step(step, call.loaded.function)}"
            if not step.name.startswith("set."):
                line = f"out = {line}" + "; print(out)" * (place == len(call.sequence))
                if not self._class.is_handle:
                    line += f"; {receiver} = out if type(out) is type(obj) else {receiver}"
            is_caught = place in _raised(trial)
            lines.append(f"try: {line}\nexcept Exception: pass" if is_caught else line)
        return [*lines, "print(getattr(obj, '__dict__', obj))"]


def _on_its_object(step: Invocation) -> tuple[str, Invocation]:
    """Returns the variable that holds a step's object, and the step named by its method alone."""
    receiver, method = repeats.step_of(step.name)
    return receiver, Invocation((method or step.name, *step.signature[1:]), step.arguments)


def _python_step(call: Invocation, owner: Any) -> str:
    """Returns what follows `obj.` in Python: an assignment, a property or a call of a method."""
    known = objects.members(owner)
    if call.name.startswith("set."):
        attribute = objects.member_name(call.name[4:], known) or call.name[4:]
        return f"{attribute} = {restaging.listed(call, None)}"
    name = objects.method_name(call.name, known)
    with_object = any(isinstance(argument, Construction) for argument in call.arguments)
    if not name and isinstance(owner, type):
        special = objects.special(owner, call.name, with_object)
        name = f"__{special.__name__.rstrip('_')}__" if special else None
    function = getattr(owner, name or "", None)
    if name and isinstance(owner, type) and not callable(function):
        return name
    return f"{name or call.name}({restaging.listed(call, function)})"


def _raised(trial: Trial) -> list[float]:
    """Returns the places, from 1, of the calls that raised before the last one."""
    firsts = (value for side in (trial.original, trial.port) for value in side.values[:1])
    known = next((value for value in firsts if isinstance(value, Returned)), None)
    return list(known.contents["raised"].flat) if known else []
