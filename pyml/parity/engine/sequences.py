"""A class, or a function with a memory, is checked on sequences of calls."""

import collections
import json
from collections.abc import Iterable, Sequence
from dataclasses import replace

from pyml.parity.compare.judge import Judge, Ruling
from pyml.parity.core import steps
from pyml.parity.core.errors import ParityError, suggestion
from pyml.parity.core.matlab.classes import Classdef, classdef
from pyml.parity.core.model import Case, Pair
from pyml.parity.core.spec import Inputs, parse_inputs, parse_outputs, repeats
from pyml.parity.core.target import Target
from pyml.parity.core.values.forms import is_played
from pyml.parity.inputs.mutate import Domain
from pyml.parity.sides.octave.original import Original
from pyml.parity.sides.octave.playing import starts_afresh
from pyml.parity.sides.port import Loaded
from pyml.parity.sides.port.objects import offers
from pyml.parity.sides.port.state import State
from pyml.parity.sides.side import Request

_FEW = 3
_MOST_CUT = 40  # calls, among which each one is tried for leaving out


def for_original(loaded: Loaded, target: Target) -> Loaded:
    described = classdef(target)
    return replace(
        loaded, classdef=described, starts_afresh=bool(described) or starts_afresh(target)
    )


def sequenced(
    inputs: Inputs | None, pair: Pair, original: Original, loaded: Loaded
) -> tuple[Inputs | None, str]:
    """The inputs with their calls, and what of a class those leave out that the user did not."""
    described, target = loaded.classdef, original.target
    declared = [group.name for group in inputs.groups if group.kind == "call"] if inputs else []
    if described is None:
        if declared:
            raise ParityError("in inputs: 'call' is for the methods of a class")
        if inputs is None or not loaded.starts_afresh or target.is_script:
            return inputs, ""
        return repeats.with_earlier_calls(inputs), ""
    if inputs is None and (pair.inputs is not None or len(pair.examples)):
        raise ParityError("a class needs its inputs as a spec, or none, to be given its calls")
    for name in declared:
        if name not in described.methods and name.removeprefix("set.") not in described.properties:
            hint = suggestion(name, described.methods)
            raise ParityError(f"in inputs: {described.name} has no method '{name}'.{hint}")
    if declared:
        return inputs, ""

    from pyml.parity.inputs.methods import infer_calls
    from pyml.parity.inputs.methods.callees import callable_methods

    names = callable_methods(described)
    owner = loaded.function
    missing = [name for name in names if isinstance(owner, type) and not offers(owner, name)]
    state = State(owner)  # which the probes would change
    try:
        inferred = infer_calls(inputs, [n for n in names if n not in missing], original, loaded)
    finally:
        state.restore()
    whole = parse_inputs(inferred.spec)
    whole = whole if repeats.ALIKE in whole.places else repeats.with_calls(whole, {})
    lacking = [f"the port has nothing for {', '.join(missing)}"] * bool(missing)
    reason = "; ".join([*lacking, *inferred.omissions])
    return (
        whole,
        reason and f"{reason}. To leave that out, declare: inputs = {json.dumps(whole.text)}",
    )


def outputs_for(text: str | None, described: Classdef | None) -> str | None:
    """A class has two: what the last call gave, and the object after it."""
    if described is None:
        return text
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


def changes_arguments(cases: Sequence[Case]) -> bool:
    """Whether the original is given objects or maps, which it may change for its caller."""
    return any(is_played(f for f in case.forms if not f.keyword) for case in cases[:1])


def shortest(found: Ruling, judge: Judge, domain: Domain | None) -> Ruling:
    """With every call left out that a difference does not need, however that difference shows.

    Shrinking keeps to one symptom, but a fault may show in a property before any result.
    """
    if not (domain and is_played(found.trial.case.forms)):
        return found
    for is_head in (True, False):
        # To try every cut of a long sequence would take the square of its length, so bisect.
        step = _calls_in(found, domain) // 2
        while step and (count := _calls_in(found, domain)) > repeats.USUAL_CALLS:
            span = (0, step) if is_head else (max(count - step, 0), count)
            found, step = _without(found, judge, domain, [span]) or found, step // 2
    while (count := _calls_in(found, domain)) <= _MOST_CUT:
        if not (shorter := _without(found, judge, domain, _spans(count))):
            break
        found = shorter
    return found


def _calls_in(found: Ruling, domain: Domain) -> int:
    sample = domain.sample(found.trial.case)
    return sample.sizes.get(repeats.CALLS, 0) if sample else 0


def _without(
    found: Ruling, judge: Judge, domain: Domain, spans: Iterable[tuple[int, int]]
) -> Ruling | None:
    """The shortest sequence that still differs with one of these spans of calls left out."""
    sample, count = domain.sample(found.trial.case), _calls_in(found, domain)
    cuts = sorted(([*range(start), *range(end, count)] for start, end in spans), key=len)
    resized = (domain.resized(sample, {repeats.CALLS: kept}) for kept in cuts if sample)
    samples = [own for cut in resized if cut and (own := domain.admitted(cut))]
    cases = domain.cases(samples, [found.trial.case.stream] * len(samples))
    # Another fault must not hide this difference.
    with steps.attempt("shortening the sequence of calls", share=0.25):
        return judge.settle(judge.screen(cases)) if cases else None
    return None


def _spans(count: int) -> set[tuple[int, int]]:
    """Every head and tail of a sequence, and each call and pair of calls within it."""
    ends = [(0, at + 1) for at in range(count)] + [(at, count) for at in range(count)]
    return {*ends, *((at, min(at + length, count)) for at in range(count) for length in (1, 2))}


def unanswered(
    inputs: Inputs | None, original: Original, request: Request, cases: Sequence[Case]
) -> str:
    """Why a class is not wholly compared, if it refuses every call of some method."""
    if inputs is None or repeats.METHOD not in inputs.places:
        return ""
    ending = collections.defaultdict(list)
    for case in cases:
        for last in case.values[-1].flat[-1:]:
            if method := repeats.step_of(last.name)[1]:
                ending[method].append(case)
    refusals = {}
    for part in (slice(_FEW), slice(_FEW, None)):
        tried = [(name, case) for name, own in ending.items() for case in own[part]]
        outcomes = original.run([case for _, case in tried], request)
        for (name, _), outcome in zip(tried, outcomes, strict=True):
            refusals[name] = outcome.error
            if not outcome.error:
                ending.pop(name, None)
    if not ending:
        return ""
    return (
        f"the original refused every call of {', '.join(ending)} ({refusals[next(iter(ending))]}). "
        "Declare what it takes, or delete its 'call' to leave it out: "
        f"inputs = {json.dumps(inputs.text)}"
    )
