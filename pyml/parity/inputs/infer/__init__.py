"""A spec for a function or a script that declares none.

This file decides which arguments to pass. `fitting.py` has the course of inferring them.
"""

import json
import re
from collections.abc import Iterator, Mapping
from dataclasses import replace

from pyml.parity.core.matlab import parser
from pyml.parity.core.model import Form, Pair
from pyml.parity.core.spec import parse_outputs
from pyml.parity.core.target import Target
from pyml.parity.inputs.infer.arguments import Arguments, of_function, of_script
from pyml.parity.inputs.infer.clues import ARRAY, HINT, Clues
from pyml.parity.inputs.infer.fitting import CannotInfer, Inferred, fit_spec
from pyml.parity.inputs.infer.flow import Flow
from pyml.parity.inputs.infer.header import Header, header_of, working_header
from pyml.parity.inputs.infer.port_usage import PortedFunction
from pyml.parity.inputs.infer.probe import Prober
from pyml.parity.inputs.infer.reading import Unknowns
from pyml.parity.inputs.infer.tags import Tag
from pyml.parity.inputs.infer.usage import UsageReader
from pyml.parity.sides.port import Loaded
from pyml.parity.sides.port.call import Binding
from pyml.parity.sides.reference import LiveReference
from pyml.parity.sides.side import Request

__all__ = ["Inferred", "infer_pair"]


def infer_pair(pair: Pair, original: LiveReference, loaded: Loaded) -> Inferred:
    """Returns a spec for all the arguments that both sides take, or failing that for fewer."""
    target, port = original.target, PortedFunction.of(loaded)
    if target.is_script:
        header, outputs = header_of(target.source, is_function=False), 0
        arguments = of_script(header, port)
    else:
        header, outputs = working_header(target), _output_count(original)
        arguments = of_function(header, loaded, -1 if header.options else original.takes)
    if not arguments.names and not arguments.options:
        return Inferred("", _omissions(arguments, arguments, ""))
    request = Request((), *parse_outputs("; ".join(f"out{place}" for place in range(outputs))))
    prober = Prober(original, loaded, request)
    folders = [pair.folder, *([target.file.parent] if target.file else [])]
    problems = []
    for passed in _all_then_fewer(arguments):
        unknowns = function_unknowns(target, header, passed, port, dict(pair.arguments))
        forms = [Form()] * len(passed.names) + [Form(keyword=name) for name in unknowns.options]
        Binding(loaded, unknowns.all_names).check(forms)
        try:
            inferred = fit_spec(unknowns, folders, prober)
        except CannotInfer as problem:
            problems.append(problem)
        else:
            return replace(inferred, omissions=_omissions(arguments, passed, inferred.spec))
    raise problems[0]


def _all_then_fewer(arguments: Arguments) -> Iterator[Arguments]:
    """Yields them all; then without the options, or else the last; then only the required ones."""
    yield arguments
    most = len(arguments.names) if arguments.options else len(arguments.names) - 1
    fewest = max(arguments.required, 1)
    if most >= fewest:
        yield replace(arguments, names=arguments.names[:most], options=[])
    if most > fewest:
        yield replace(arguments, names=arguments.names[:fewest], options=[])


def function_unknowns(
    target: Target,
    header: Header,
    passed: Arguments,
    port: PortedFunction,
    declared: Mapping[str, str],
) -> Unknowns:
    """Returns these arguments of a function or a script, with the code to read for them."""

    def read_original(clues: Clues) -> None:
        reader = UsageReader(target, clues)
        clues.tag(passed.names[:1], Tag.FIRST)
        if header.function:
            by_place = passed.names[: len(header.parameters)] if header.options else passed.names
            reader.read_function(header, list(map(Flow.of, by_place)), passed.options)
        elif re.search(r"[\s=(]", header.source.text):
            reader.read_script(header.root, passed.names)
        else:  # a bare name on Octave's path has no code to read, and mostly takes arrays
            clues.wish_each(passed.names, ARRAY, HINT)

    return Unknowns(
        names=passed.names,
        options=[option.name for option in passed.options],
        fewest=passed.required if header.has_defaults else len(passed.names),
        declared=declared,
        guards=header.guards(),
        source=header.source,
        has_while_loop="while" in header.words,
        read_original=read_original,
        ports=[(port, passed.ported)],
    )


def _omissions(arguments: Arguments, passed: Arguments, spec: str) -> list[str]:
    """Returns a sentence for each reason why some of the original's arguments are never passed."""
    untried = arguments.names[len(passed.names) :]
    untried += [option.name for option in arguments.options if option not in passed.options]
    reasons = []
    if lacking := ", ".join(arguments.lacking):
        reasons.append(f"the original also takes {lacking}, and the port does not")
    if untried:
        reasons.append(f"no value that the original accepts was found for {', '.join(untried)}")
    return [f"{why}. To leave that out on purpose: inputs = {json.dumps(spec)}" for why in reasons]


def _output_count(original: LiveReference) -> int:
    """Returns how many outputs to ask a function for when it is probed."""
    target = original.target
    if target.code.startswith("@"):  # `deal` fails unless all of its results are asked for
        call = next(parser.descendants(parser.parse(target.source), "function_call"), None)
        if call and parser.text(call).startswith("deal"):
            return len(parser.inside(call, "arguments"))
    return original.gives if original.gives >= 0 else max(len(target.source.returns) - 1, 1)
