"""The spec for a pair that declares none, tried against the inputs that lie just outside it."""

import json
from collections.abc import Sequence
from dataclasses import replace

from pyml.parity.compare.judge import Judge
from pyml.parity.core.errors import ParityError
from pyml.parity.core.model import DEFAULT_CASES, Case, Pair, Settings
from pyml.parity.core.spec import parse_inputs
from pyml.parity.core.values.literals import assignments
from pyml.parity.engine.prepared import judge_for
from pyml.parity.engine.subjects.base import Subject
from pyml.parity.inputs.infer import Inferred, infer_pair
from pyml.parity.inputs.infer.probe import sample
from pyml.parity.sides.bench import Bench
from pyml.parity.sides.port import Loaded, Port
from pyml.parity.sides.reference import LiveReference

_CASES_PER_SPEC = 48
_CASES_PER_EXAMPLE = 20  # of a check, to each example with a deliberate Inf or NaN


def infer(
    pair: Pair, subject: Subject, original: LiveReference, loaded: Loaded, settings: Settings
) -> Inferred:
    """Returns the inferred spec, or one just outside it if comparing the sides calls for that.

    Inference itself never compares the sides. Here each further spec that it proposes is tried, and
    may replace the spec or add a note, as `FurtherSpec` says.
    """
    inferred = infer_pair(pair, original, loaded)
    if not (inferred.further or inferred.examples):
        return inferred
    usual = sample(inferred.spec, _CASES_PER_SPEC, original)
    names, port = parse_inputs(inferred.spec).arguments, Port(loaded, settings.timeout)
    chosen = subject.choose_outputs(pair.outputs, names, original, port, usual)
    bench = Bench(original, port, chosen.request)
    judge = judge_for(pair, bench, True, settings.timeout)
    differs = _witness(judge, usual) is not None
    notes = list(inferred.notes)
    # They give no finite number to compare, so they must stay few among the cases of a check.
    deliberate, most = inferred.examples, (settings.cases or DEFAULT_CASES) // _CASES_PER_EXAMPLE
    inferred = replace(inferred, examples=())
    for role, what, spec in inferred.further:
        if differs != (role == "instead") or not (cases := sample(spec, _CASES_PER_SPEC, original)):
            continue
        try:
            witness = _witness(judge, cases)
        except ParityError:  # a side that hangs there says nothing about the usual inputs
            continue
        if role == "instead" and not witness:
            return replace(inferred, spec=spec, notes=[*notes, f"The port takes {what}."])
        if role == "also" and witness:
            return replace(inferred, spec=spec)
        if role == "beyond" and witness:
            notes.append(
                f"The sides differ outside these inputs, on {what}: "
                f"{assignments(names, witness.values)}. To see how: inputs = {json.dumps(spec)}"
            )
    if differs or not deliberate:
        return replace(inferred, notes=notes)
    return _with_deliberate(replace(inferred, notes=notes), deliberate, most, judge)


def _with_deliberate(
    inferred: Inferred, cases: Sequence[Case], most: int, judge: Judge
) -> Inferred:
    """Returns the spec with examples from cases on which the original means to give Inf or NaN.

    The smallest on which the sides differ is enough. If none does, up to `most` are kept, so that a
    recording holds some.
    """
    witness = _witness(judge, list(cases))
    examples = [witness] if witness else cases[:: -(-len(cases) // max(most, 1))]
    note = (
        "The inputs were narrowed to finite answers. Those that the original answers with Inf or "
        "NaN on purpose were compared too."
    )
    # Without its sample, which is of a wider spec, a case is not edited.
    bare = [case._replace(sample=None, draws=None) for case in examples]
    return replace(inferred, examples=bare, notes=[*inferred.notes, note])


def _witness(judge: Judge, cases: list[Case]) -> Case | None:
    """Returns the first of these cases on which the sides differ, if any."""
    found = judge.settle(judge.screen(cases))
    return found.trial.case if found else None
