"""Differences of interface that show once a pair is prepared, and the lines that settle them.

Each finder returns an `Adjustment`, with which the pair is prepared again. Those that only route
values are adopted, and the rest are proposed. Real calls have more, in calls/reconcile.py.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from pyml.parity.core.conventions import DRAWS, Line
from pyml.parity.core.errors import ParityError, tolerated
from pyml.parity.core.model import Case, Pair
from pyml.parity.core.proposals import Proposal, of_conventions, of_outputs
from pyml.parity.core.spec import parse_outputs
from pyml.parity.core.values import count_elements
from pyml.parity.engine.calls import routing
from pyml.parity.engine.calls.experimenter import observed
from pyml.parity.engine.calls.reconcile import worked_out
from pyml.parity.engine.calls.scores import AGREES, is_same, score
from pyml.parity.engine.prepared import Prepared
from pyml.parity.engine.steadiness import unsteady_parts
from pyml.parity.engine.subjects.function import FunctionSubject
from pyml.parity.sides.conventions import is_square

_TRIED = 12  # cases
_RUN_TWICE = 2
_RANDOM = frozenset({"rand", "randn", "randi", "rande"})


class Adjustment(NamedTuple):
    lines: Sequence[Proposal]
    is_adopted: bool = False


def _arguments_in_another_order(pair: Pair, ready: Prepared) -> Adjustment | None:
    """Returns lines that pass the arguments by name, unless their places do better."""
    bench, first = ready.bench, ready.supply.first[:_TRIED]
    if (ready.scope.real_calls and pair.inputs is None) or not first:
        return None
    names = [
        name for name, form in zip(bench.names, first[0].forms, strict=True) if not form.keyword
    ]
    if any(bench.request.conventions.rule(name).keyword for name in names):
        return None
    if not (lines := routing.by_name(names, bench.port.loaded)):
        return None
    by_place, by_name = _scores(ready, (), first), _scores(ready, lines, first)
    is_wanted = min(by_place) < AGREES and sum(by_name) >= sum(by_place)
    return Adjustment(of_conventions(lines), is_adopted=True) if is_wanted else None


def _vectors_in_two_dimensions(pair: Pair, ready: Prepared) -> Adjustment | None:
    """Returns the line for a port that refuses guessed vectors as 1-D, but agrees on 2-D ones."""
    bench, first = ready.bench, ready.supply.first[:_TRIED]
    if not (ready.has_guessed_inputs and first) or pair.conventions:
        return None
    forms = zip(bench.names, first[0].forms, strict=True)
    lines = [(name, "2-D") for name, form in forms if form.layout == "vector"]

    def best(lines: Sequence[Line]) -> float:
        tried = observed(bench, bench.request.conventions.extended(lines), first)
        return max((score(each) for each in tried if not each.trial.original.error), default=0)

    is_wanted = lines and not best(()) and best(lines) == AGREES
    return Adjustment(of_conventions(lines), is_adopted=True) if is_wanted else None


def _draws_by_columns(pair: Pair, ready: Prepared) -> Adjustment | None:
    """Returns the line for a port that draws each matrix with its sizes reversed, and turns it."""
    bench, line = ready.bench, (DRAWS, "transposed")
    if _RANDOM.isdisjoint(ready.subject.target.words) or line in pair.conventions:
        return None
    if not bench.reference.draws:
        bench.reference.run(ready.supply.first[:1], bench.request)
    if not bench.reference.draws:
        return None
    cases = ready.supply.first[: _RUN_TWICE if ready.effort.is_slow else _TRIED]
    outcomes = zip(cases, bench.reference.run(cases, bench.request), strict=True)
    with_matrices = [c for c, o in outcomes if any(np.squeeze(d.values).ndim > 1 for d in o.draws)]
    trials = bench.run(with_matrices) if with_matrices else []
    square = [t.case for t in trials if any(is_square(draw.values) for draw in t.original.draws)]
    gain = sum(_scores(ready, [line], square)) - sum(_scores(ready, (), square)) if square else 0
    is_wanted = gain > 0 or (gain == 0 and bench.port.reverses_draws)
    return Adjustment(of_conventions([line]), is_adopted=True) if is_wanted else None


def _timings(pair: Pair, ready: Prepared) -> Adjustment | None:
    """Returns the line that ignores the parts of an answer which no port could match."""
    original = ready.reference.live
    if not (original and original.target.may_be_unsteady):
        return None
    cases = sorted(ready.supply.first[:_TRIED], key=lambda case: count_elements(case.values))
    request, cases = ready.bench.request, cases[len(cases) // 2 :][:_RUN_TWICE]
    if parts := unsteady_parts(original, request, cases):
        ignoring = request.conventions.extended((part, "ignored") for part in parts)
        # No convention reaches into an object.
        left = unsteady_parts(original, replace(request, conventions=ignoring), cases)
        parts = [part for part in parts if part not in left]
    return Adjustment(of_conventions((part, "ignored") for part in parts)) if parts else None


def _later_outputs(pair: Pair, ready: Prepared) -> Adjustment | None:
    """Returns the outputs for a port that leaves out an earlier one, such as "~; b"."""
    bench, subject = ready.bench, ready.subject
    if pair.outputs is not None or not (
        isinstance(subject, FunctionSubject) and ready.scope.omissions
    ):
        return None
    names, count = subject.output_names(len(subject.named_outputs)), len(bench.request.roots)
    if not 0 < count < len(names) or bench.request.compared_channels:
        return None
    cases = [case._replace(asked=None) for case in ready.supply.first[:_TRIED]]
    outputs, asked = parse_outputs("; ".join(names))
    originals = bench.reference.run(cases, replace(bench.request, outputs=outputs, asked=asked))
    ports = bench.run_port(
        [c._replace(draws=o.draws) for c, o in zip(cases, originals, strict=True)]
    )
    answers = [(o, p) for o, p in zip(originals, ports, strict=True) if not (o.error or p.error)]
    places: list[int] = []
    for slot in range(count):
        later = range(places[-1] + 1 if places else 0, len(names))
        fits = (
            at for at in later if all(is_same(o.values[at], p.values[slot]) for o, p in answers)
        )
        places.append(next(fits, len(names)))
    if not answers or places[-1] in (count - 1, len(names)):
        return None
    kept = (name if at in places else "~" for at, name in enumerate(names[: places[-1] + 1]))
    return Adjustment([of_outputs("; ".join(kept))])


def _scores(ready: Prepared, lines: Sequence[Line], cases: Sequence[Case]) -> list[float]:
    conventions = ready.bench.request.conventions.extended(lines)
    return list(map(score, observed(ready.bench, conventions, cases)))


FINDERS: tuple[Callable[[Pair, Prepared], Adjustment | None], ...] = (
    _arguments_in_another_order,
    _vectors_in_two_dimensions,
    _draws_by_columns,
    _timings,
    _later_outputs,
)


def adjusted(pair: Pair, prepare: Callable[[Pair], Prepared]) -> Prepared:
    """Returns the pair prepared with every line that a finder asks for."""
    ready = prepare(pair)
    adopted: list[Line] = []
    proposed: list[Proposal] = []
    for find in FINDERS if ready.subject.is_one_call else ():
        adjustment = None
        with tolerated(ParityError):  # the search will meet that fault, and report it
            adjustment = find(pair, ready)
        if adjustment:
            for line in adjustment.lines:
                pair = pair.adopting(line)
            ready = prepare(pair)
            adopted += [line[:2] for line in adjustment.lines if adjustment.is_adopted]
            proposed += () if adjustment.is_adopted else adjustment.lines
    scope = ready.scope.adding(worked_out(adopted, "first cases")).proposing(*proposed)
    return replace(ready, scope=scope)
