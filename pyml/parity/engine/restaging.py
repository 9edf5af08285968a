"""The statements that repeat a case with handles, objects or calls, in either language."""

import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from pyml.parity.core.matlab.classes import Classdef
from pyml.parity.core.model import DEFAULT_TIMEOUT, Case, Pair, Trial
from pyml.parity.core.spec import repeats
from pyml.parity.core.target import resolve
from pyml.parity.core.values import (
    OMITTED,
    SEQUENCE,
    Construction,
    Handle,
    Invocation,
    Returned,
    within,
)
from pyml.parity.core.values.literals import octave_literal, python_literal
from pyml.parity.sides.octave.original import Original
from pyml.parity.sides.port import Loaded, objects
from pyml.parity.sides.port.call import matching_name
from pyml.parity.sides.port.playing import parameters_of


def calls_in(case: Case, values: Sequence[Any]) -> list[Invocation]:
    """The sequence among a case's values, or among the port's arguments for them."""
    is_there = values and case.forms[-1].keyword == SEQUENCE and values[-1] is not OMITTED
    return list(getattr(values[-1], "flat", values[-1])) if is_there else []


def as_passed(names: Sequence[str], case: Case) -> list[Any]:
    """The names, with OMITTED for each that is not an argument of the call itself."""
    return [
        OMITTED if value is OMITTED or form.keyword == SEQUENCE else name
        for name, value, form in zip(names, case.values, case.forms, strict=True)
    ]


def octave_earlier(function: str, case: Case) -> list[str]:
    calls = calls_in(case, case.values)
    return [f"{function}({', '.join(map(octave_literal, call.passed()))});" for call in calls]


def _on_its_object(step: Invocation) -> tuple[str, Invocation]:
    """The variable that holds a step's object, and the step without that before its method."""
    receiver, method = repeats.step_of(step.name)
    return receiver, Invocation((method or step.name, *step.signature[1:]), step.arguments)


def octave_methods(construction: str, described: Classdef, trial: Trial) -> list[str]:
    lines, calls = [f"obj = {construction};"], calls_in(trial.case, trial.case.values)
    for place, call in enumerate(calls, 1):
        receiver, call = _on_its_object(call)
        if repeats.MADE in call.name:
            line = f"{octave_literal(call)};"
        elif call.name.startswith("set."):
            line = f"{receiver}.{call.name[4:]} = {octave_literal(call.arguments[0])};"
        else:
            method = described.methods[call.name]
            line = f"{described.name if method.is_static else receiver}.{octave_literal(call)}"
            outputs = [f"out{at + 1}" for at in range(method.outputs)]
            line = (
                f"[{', '.join(outputs)}] = " if outputs[1:] else "out1 = " * len(outputs)
            ) + line
            line += ";" * (place < len(calls))
            if outputs and not described.is_handle:
                line += f"\nif isa(out1, class(obj)), {receiver} = out1; end"
        lines.append(f"try, {line}\nend" if place in _raised(trial) else line)
    return [*lines, "obj"]


def python_earlier(loaded: Loaded, calls: Sequence[Invocation]) -> list[str]:
    return [f"{loaded.name}({_listed(call, loaded.function)})" for call in calls]


def python_methods(
    construction: str,
    loaded: Loaded,
    calls: Sequence[Invocation],
    trial: Trial,
    constructing: Callable[[Sequence[Any]], str],
) -> list[str]:
    """`constructing` writes the call of the constructor for a further object's arguments."""
    assert loaded.classdef
    lines, owner = [f"obj = {construction}"], loaded.function
    for place, call in enumerate(calls, 1):
        receiver, call = _on_its_object(call)
        if repeats.MADE in call.name:
            lines.append(f"{receiver} = {constructing(call.arguments)}")
            continue
        line = f"{receiver}.{_python_step(call, owner)}"
        if not call.name.startswith("set."):
            line = f"out = {line}"
            if place == len(calls):
                line += "; print(out)"
            if not loaded.classdef.is_handle:
                line += f"; {receiver} = out if type(out) is type(obj) else {receiver}"
        lines.append(f"try: {line}\nexcept Exception: pass" if place in _raised(trial) else line)
    return [*lines, "print(getattr(obj, '__dict__', obj))"]


def _python_step(call: Invocation, owner: Any) -> str:
    known = objects.members(owner)
    if call.name.startswith("set."):
        attribute = objects.member_name(call.name[4:], known) or call.name[4:]
        return f"{attribute} = {_listed(call, None)}"
    name = objects.method_name(call.name, known)
    with_object = any(isinstance(argument, Construction) for argument in call.arguments)
    if not name and isinstance(owner, type):
        special = objects.special(owner, call.name, with_object)
        name = f"__{special.__name__.rstrip('_')}__" if special else None
    function = getattr(owner, name or "", None)
    if name and isinstance(owner, type) and not callable(function):
        return name
    return f"{name or call.name}({_listed(call, function)})"


def python_imports(pair: Pair, loaded: Loaded, case: Case) -> list[str]:
    """What the literals of handles and objects need."""
    values, lines = list(within(case.values)), []
    if handles := [value for value in values if isinstance(value, Handle)]:
        from pyml.parity.core.values.twins import twin_of

        lines.append("from pyml.parity.core.values.handles import handle")
        if not all(map(twin_of, handles)):
            given = pair.original, str(pair.folder.resolve()), pair.path, pair.packages, pair.setup
            lines.append(f"from {__name__} import ask_octave; ask_octave{given!r}")
    for name in {value.name for value in values if isinstance(value, Construction)}:
        short = name.rpartition(".")[2]
        if not (loaded.classdef and name == loaded.classdef.name):
            lines += [re.sub(r"\w+$", "*", line) for line in loaded.imports if line[:5] == "from "]
        elif short != loaded.name:
            lines.append(f"{short} = {loaded.name}")
    return list(dict.fromkeys(lines))


def ask_octave(
    original: str, folder: str, path: tuple[str, ...], packages: tuple[str, ...], setup: str
) -> None:
    """From now on, have Octave evaluate the handles that have no twin."""
    pair = Pair("", original, "", folder=Path(folder), path=path, packages=packages, setup=setup)
    Original(pair, resolve(pair), DEFAULT_TIMEOUT)


def _listed(call: Invocation, function: Any) -> str:
    parameters = parameters_of(function)
    keywords = (k and f"{matching_name(k, parameters) or k.lower()}=" for k in call.signature[1:])
    pairs = zip(keywords, call.arguments, strict=True)
    return ", ".join(key + python_literal(value) for key, value in pairs if value is not OMITTED)


def _raised(trial: Trial) -> list[float]:
    firsts = (value for side in (trial.original, trial.port) for value in side.values[:1])
    known = next((value for value in firsts if isinstance(value, Returned)), None)
    return list(known.contents["raised"].flat) if known else []
