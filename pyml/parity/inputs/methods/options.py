"""The name-value options of a constructor or a method."""

import inspect
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from pyml.parity.core.errors import ParityError, log_tolerated
from pyml.parity.core.matlab.lexer import Source
from pyml.parity.core.model import Form, Pair
from pyml.parity.core.spec import Inputs
from pyml.parity.core.spec.syntax import statements
from pyml.parity.core.values import Construction
from pyml.parity.core.values.forms import to_python
from pyml.parity.core.values.literals import octave_literal
from pyml.parity.inputs.infer import Inferred, infer_pair
from pyml.parity.inputs.infer.header import header_of
from pyml.parity.inputs.infer.probe import sample
from pyml.parity.inputs.methods.callees import Callee
from pyml.parity.inputs.methods.joint import HEADER, PROBE, probing
from pyml.parity.sides.port import Loaded
from pyml.parity.sides.port.playing import PortPlayer
from pyml.parity.sides.port.signatures import signature_of
from pyml.parity.sides.reference import LiveReference


def options_of(
    callee: Callee, known: Inputs | None, original: LiveReference, loaded: Loaded
) -> Inferred:
    """The statements for its name-value options, which are read from its own source alone.

    `known` are the constructor's inputs, for a method to have an object.
    """
    method, described = callee.method, loaded.classdef
    assert described
    if not header_of(method.source).options or callee.objects:
        return Inferred("")
    call, ported = f"{described.name}(varargin{{:}}), [], {{}}", loaded.function
    try:
        if known:
            case = sample(known.text, 3, original)[0]
            signature = described.name, *(form.keyword for form in case.forms)
            made = Construction(signature, case.values)
            step = f"[{{'{method.name}'}}, varargin]"
            call = f"{octave_literal(made)}, {original.method_table}, {{{step}}}"
            ported = _bound(callee, made, case.forms, loaded)
        header = f"function results = {PROBE}({', '.join(method.parameters)})"
        read = header + HEADER.sub("", method.source.text, count=1)
        run = f"function results = {PROBE}(varargin)\nresults = pyml_each_method({call});\nend\n"
        stand_in = replace(loaded, function=ported, label=PROBE, classdef=None)
        with probing(read, run, original) as probed:
            inferred = infer_pair(Pair("", "", ""), probed, stand_in)
    except (ParityError, IndexError):
        log_tolerated()
        inferred = Inferred("")
    found = [s.text for s in statements(inferred.spec, "inputs") if s.text.startswith("option ")]
    untried = [
        o.name
        for o in header_of(method.source).options
        if o.name not in Source(" ".join(found)).words
    ]
    where = method.name or "the constructor"
    omissions = [f"the option {name} of {where} was never passed" for name in untried]
    return Inferred("; ".join(found), omissions)


def _bound(callee: Callee, made: Construction, forms: Sequence[Form], loaded: Loaded) -> Any:
    """The port's method, on a new object for each call."""

    def bound(*given: Any, **keywords: Any) -> Any:
        own = replace(made, arguments=tuple(map(to_python, made.arguments, forms)))
        holder = PortPlayer(loaded.function, loaded, None).built(own)
        return getattr(holder, callee.ported.__name__)(*given, **keywords)

    if callee.ported:
        listed = list(signature_of(callee.ported).parameters.values())
        skipped = inspect.isfunction(
            inspect.getattr_static(loaded.function, callee.ported.__name__)
        )
        vars(bound)["__signature__"] = inspect.Signature(listed[skipped:])
    return bound
