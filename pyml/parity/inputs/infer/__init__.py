"""A spec for a pair that declares none: clues from both sources, then probes of the original."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from pyml.parity.core.depth import MAX_DEPTH
from pyml.parity.core.errors import ParityError
from pyml.parity.core.matlab import parser
from pyml.parity.core.model import Case, Form, Pair
from pyml.parity.core.spec import parse_outputs
from pyml.parity.inputs.infer import counts, passing, ranges
from pyml.parity.inputs.infer.arguments import Arguments, of_function, of_script
from pyml.parity.inputs.infer.candidates import candidates
from pyml.parity.inputs.infer.further import Further, further
from pyml.parity.inputs.infer.header import Header, read_header
from pyml.parity.inputs.infer.nonfinite import deliberate
from pyml.parity.inputs.infer.plan import Plan
from pyml.parity.inputs.infer.probe import Prober
from pyml.parity.inputs.infer.reading import Reading, read, readings
from pyml.parity.inputs.infer.shapes import USUAL_SIZE, Shapes, find_shapes
from pyml.parity.sides.port import Loaded, Port
from pyml.parity.sides.port.call import Binding
from pyml.parity.sides.reference import LiveReference
from pyml.parity.sides.side import Request

MAX_SLOTS = 32
_PORT_PATIENCE = 5.0
_FEWEST_ACCEPTED = 0.25
_MOST_SHAPES = 3
_PARTLY_TRIED = "The original took too long to be tried where it may give Inf or NaN on purpose."
_PARTLY_READ = f"Code nested over {MAX_DEPTH} deep gave no clues to the inputs, so check them."


@dataclass(frozen=True)
class Inferred:
    spec: str  # one line of the inputs language, the same on every run
    omissions: Sequence[str] = ()  # what the original takes and is never given
    notes: Sequence[str] = ()
    further: Sequence[Further] = ()
    port_answers: bool = True  # on the probe of its shapes
    examples: Sequence[Case] = ()  # outside the spec, where the original means to give Inf or NaN
    wider: str = ""  # the spec with the ranges that hold those, if they hold no accident


def infer_inputs(original: LiveReference, loaded: Loaded) -> str:
    """The spec alone, for a function that belongs to no project."""
    return infer_pair(Pair("", "", ""), original, loaded).spec


def infer_pair(pair: Pair, original: LiveReference, loaded: Loaded) -> Inferred:
    target = original.target
    header = read_header(target)
    if target.is_script:
        arguments = of_script(header, loaded)
    else:
        arguments = of_function(header, loaded, -1 if header.options else original.takes)
    prober = Prober(original, Port(loaded, _PORT_PATIENCE), _request(original))
    if not arguments.names and not arguments.options:
        return Inferred("", _omissions(arguments, arguments, ""))
    problems = []
    for passed, ways in _attempts(pair, original, header, arguments, loaded):
        found = []
        if len(ways) > 1 and _is_called(pair, passed, ways[0], prober):
            ways.reverse()
        for reading in ways:
            try:
                found.append(_probed(pair, header, passed, reading, prober))
            except _CannotTell as problem:
                problems.append(problem)
            if found and found[-1].port_answers:
                break
        if found:
            inferred = max(found, key=lambda each: each.port_answers)
            return replace(inferred, omissions=_omissions(arguments, passed, inferred.spec))
    raise problems[0]


class _CannotTell(ParityError):
    def __init__(self, reason: str, guess: str) -> None:
        super().__init__(
            f"the inputs cannot be inferred, as {reason}. Capture real calls with `pyml capture`, "
            'or declare the inputs with --inputs, or with inputs = "..." in parity.toml. '
            f"The best guess is: {guess}"
        )


def _attempts(
    pair: Pair, original: LiveReference, header: Header, arguments: Arguments, loaded: Loaded
) -> Iterator[tuple[Arguments, list[Reading]]]:
    """All the arguments that both sides take, and then fewer.

    What is only ever followed by brackets is read as an array, and then as a handle.
    """
    target = original.target
    others = {file.stem: source for file, source in target.files.items()}
    names, fewest = arguments.names, max(arguments.required, 1)
    shorter = dict.fromkeys(range(len(names) - (not arguments.options), fewest - 1, -1))
    kept = [*shorter][:1] + [*shorter][1:][-1:]
    for passed in (arguments, *(replace(arguments, names=names[:n], options=[]) for n in kept)):
        forms = [Form()] * len(passed.names) + [Form(keyword=o.name) for o in passed.options]
        Binding(loaded, [*passed.names, *_passing(passed)]).check(forms)
        reading = read(header, others, passed, loaded)
        undeclared = [slot for slot in reading.slots if slot not in dict(pair.arguments)]
        folders = [pair.folder, *([target.file.parent] if target.file else [])]
        passing.offer_files(undeclared, reading.clues, folders)
        clues = [(slot, reading.clues.of[slot]) for slot in undeclared]
        called = [slot for slot, clue in clues if clue.subscripts and "entire" not in clue.tags]
        yield passed, [reading, *([read(header, others, passed, loaded, called)] if called else [])]


def _is_called(pair: Pair, arguments: Arguments, reading: Reading, prober: Prober) -> bool:
    """Whether what was read as an array is given a subscript that is not whole."""
    prober.expect([*arguments.names, *_passing(arguments)], _passing(arguments))
    likeliest = candidates(readings(reading, dict(pair.arguments)), reading.clues)[0]
    (answer,) = prober.ask([Plan(likeliest.guesses, {0: USUAL_SIZE})])
    return bool(re.match(r"\w+ ?\([-\d_,]*\.\d.*subscripts must be", answer.outcome.error))


def _passing(arguments: Arguments) -> dict[str, str]:
    return {option.name: "option" for option in arguments.options}


def _probed(
    pair: Pair, header: Header, arguments: Arguments, reading: Reading, prober: Prober
) -> Inferred:
    clues, names = reading.clues, [*arguments.names, *_passing(arguments)]
    if len(reading.slots) > MAX_SLOTS:
        raise _CannotTell(f"it takes more than {MAX_SLOTS} values", "; ".join(names))
    ways = readings(reading, dict(pair.arguments))
    ranked = candidates(ways, clues)
    prober.expect(names, _passing(arguments))
    barred: list[Shapes] = []
    while len(barred) < _MOST_SHAPES and (shapes := find_shapes(ranked, ways, prober, barred)):
        plan = replace(shapes.plan, passing=_passing(arguments))
        plan = passing.without_useless_choices(plan, clues, prober)
        plan = passing.with_optional(plan, header, arguments, clues, prober)
        plan = counts.bound_whole_numbers(plan, clues, prober)
        plan, widest = counts.bound_sizes(plan, clues, prober)
        plan, accepted = ranges.settle(
            ranges.bound_reals(plan, clues, prober), header.guards, prober
        )
        outside = further(plan, widest, reading, prober)
        if prober.gave_up:
            raise _CannotTell("the original took too long on the probes", plan.spec)
        if accepted >= _FEWEST_ACCEPTED:
            notes = [*shapes.notes, *[_PARTLY_READ] * clues.is_partial]
            cases, wider = deliberate(plan, clues, prober)
            notes += [_PARTLY_TRIED] * prober.gave_up
            return Inferred(plan.spec, (), notes, outside, shapes.port_answers, cases, wider.spec)
        barred.append(shapes)
    likeliest = barred[0].plan if barred else Plan(ranked[0].guesses, {})
    guess = replace(counts.with_usual_bounds(likeliest), passing=_passing(arguments)).spec
    if barred:
        raise _CannotTell("the original refuses most values of the shapes it takes", guess)
    if files := [slot for slot in reading.slots if "read" in clues.of[slot].tags]:
        raise passing.no_file(files[0])
    raise _CannotTell(f"the original refused every probe ({prober.refusal})", guess)


def _omissions(arguments: Arguments, passed: Arguments, spec: str) -> list[str]:
    untried = arguments.names[len(passed.names) :]
    untried += [option.name for option in arguments.options if option not in passed.options]
    reasons = {
        f"the original also takes {', '.join(arguments.lacking)}, and the port does not": (
            arguments.lacking
        ),
        f"no value that the original accepts was found for {', '.join(untried)}": untried,
    }
    line = f"inputs = {json.dumps(spec)}"
    return [f"{why}. To leave that out on purpose: {line}" for why in reasons if reasons[why]]


def _request(original: LiveReference) -> Request:
    target = original.target
    count = original.gives if original.gives >= 0 else max(len(target.source.returns) - 1, 1)
    if target.code.startswith("@"):  # `deal` fails unless all of its results are asked for
        call = next(parser.descendants(parser.parse(target.source), "function_call"), None)
        if call and parser.text(call).startswith("deal"):
            count = len(parser.inside(call, "arguments"))
    results = "; ".join(f"out{place}" for place in range(0 if target.is_script else count))
    return Request((), *parse_outputs(results))
