"""A few sequences of calls that are long enough to pass the counts that either side names.

The usual sequences are short and mix their calls, so they would never fill a window. Each of these
repeats one kind of call, and ends in one call of any kind that may show what was remembered.
"""

import itertools
import json
import logging
import math
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from pyml.parity.compare.judge import Ruling
from pyml.parity.core import steps
from pyml.parity.core.budget import OutOfBudget
from pyml.parity.core.coverage import BranchTrace
from pyml.parity.core.errors import ParityError, Stalled, Undecided
from pyml.parity.core.matlab.classes import Classdef, Method
from pyml.parity.core.model import Case, Sample, Trial
from pyml.parity.core.spec import Group, Variable, repeats
from pyml.parity.core.target import Target
from pyml.parity.core.values import Returned, count_elements
from pyml.parity.engine.coverage.branch_map import BranchMap
from pyml.parity.engine.coverage.meter import CoverageMeter
from pyml.parity.engine.ledger import CLEAR_CUT
from pyml.parity.inputs.feeds import generator
from pyml.parity.inputs.methods import counts
from pyml.parity.inputs.spec_domain import SpecDomain
from pyml.parity.sides.port import Loaded
from pyml.parity.sides.port.instrument import code_of

_MARGIN = 1.25  # how far a count is passed, since a full window needs some calls to turn over
_LARGEST_COUNT = 5000
_LARGEST_LITERAL = 1100  # that is passed though nothing shows it to be a count
# Calls in all: to pass the counts, to pass the other literals, and to stop right at each.
_FOR_COUNTS, _FOR_LITERALS, _FOR_EXACTNESS = 150_000, 12_000, 5000
_STARTS = 64  # cases among which the arguments of the constructor, or of the function, are chosen
_MOST_CHOICES = 4
_MOST_FILES = 10


class _CallKind(NamedTuple):
    """A kind of call: a method, and which of its choices every call makes, if they all make one."""

    method: int
    choice: int | None


class _Opening(NamedTuple):
    """A case with no calls yet, and the counts that hold for its arguments, in ascending order."""

    case: Case
    counts: list[int]
    literals: list[int]

    @property
    def largest(self) -> int:
        return max(self.counts, default=0)


class LongSequences:
    def __init__(self, domain: SpecDomain, target: Target, loaded: Loaded) -> None:
        self._domain, self._inputs, self._loaded = domain, domain.inputs, loaded
        self._groups = [group for group in self._inputs.groups if group.kind in ("call", "earlier")]
        sources = list(target.files.values())[:_MOST_FILES]
        self._original = counts.in_original(sources)
        self._port = counts.in_port(code_of(loaded).definitions)
        self._parameters = (
            loaded.classdef.constructor if loaded.classdef else target.source
        ).parameters
        self._expressions = [(side, side.expressions()) for side in (self._original, self._port)]
        self._size = next(size for size in self._inputs.sizes if size.name == repeats.CALLS)
        self._count_arguments: set[str] = set()  # the arguments that are counts
        self._shares_kept: dict[int, float] = {}
        self._starts = self._drawn_starts()
        self._pairs = self._kinds()
        sizes = next((start.case.sample.sizes for start in self._starts if start.case.sample), None)
        declared = self._size.high(sizes) if sizes and self._size.high else math.inf
        self._longest = int(min(self._size.limit or declared, repeats.MOST_CALLS))
        affordable = min(_LARGEST_COUNT, _FOR_COUNTS / _MARGIN / max(len(self._pairs), 1))
        self._reach = int(min(affordable, self._longest - 2))  # the largest count that is passed

    @property
    def omission(self) -> str:
        """Why a pass is inconclusive, if no case can get past a count."""
        least = min((start.largest for start in self._starts), default=0)
        if not (self._size.limit and self._groups) or least <= self._reach:
            return ""
        return self._unpassed(least, f"these sequences can pass {self._reach:,} at most")

    @property
    def notes(self) -> list[str]:
        """About a count that the user's own bound leaves out, or that only some arguments give."""
        largest = max((start.largest for start in self._starts), default=0)
        if self.omission or not self._groups or largest <= max(self._reach, 0):
            return []
        return [f"The code counts as far as {largest:,}, and no sequence of calls went past it."]

    def _unpassed(self, count: int, why: str) -> str:
        """Returns the reason for an inconclusive verdict when no sequence went past this count."""
        line = json.dumps(f"{self._inputs.text}; size calls in 0..30".lstrip("; "))
        return (
            f"the code counts to {count:,}, and nothing was compared after that many calls, as "
            f"{why}. To leave that out, declare: inputs = {line}"
        )

    def compare(self, meter: CoverageMeter, seed: int) -> Ruling | None:
        """Returns the first difference on the long sequences.

        Raises Undecided if a count cannot be passed.
        """
        starts = [start for start in self._starts if start.largest <= self._reach] or self._starts
        if not (starts and self._pairs):
            return None
        bench = meter.judge.bench
        outcomes = bench.reference.run([start.case for start in starts], bench.request)
        starts = [s for s, o in zip(starts, outcomes, strict=True) if not o.error] or starts
        start, rng = max(starts, key=lambda start: start.largest), generator(seed, 1, 0)
        passed = 0
        try:
            for length, filling, last in self._planned(start):
                sample = self._sample(start.case, length, filling, last, rng)
                if found := self._judged(meter, sample, start.case.stream):
                    return found
                passed += length > min(start.largest, self._reach)
        except Undecided:
            raise
        except (ParityError, Stalled, OutOfBudget) as problem:
            logging.getLogger(__name__).debug("a long sequence failed", exc_info=True)
            why = str(problem) if isinstance(problem, ParityError) else "they took too long"
            if start.counts and passed < len(self._pairs):
                raise Undecided(self._unpassed(start.largest, why)) from None
            steps.skip("trying long sequences of calls", why)
        return None

    def _planned(self, start: _Opening) -> Iterator[tuple[int, _CallKind, _CallKind]]:
        """Yields each sequence to run: how many calls fill it, their kind, and that of its last
        call.

        Every pair of kinds passes the largest count. Then, while they are cheap, come sequences
        that end right at a count, for what shows on one call alone, and some that go round again.
        """
        cheap = min(_LARGEST_LITERAL, _FOR_LITERALS / _MARGIN / len(self._pairs))
        known = [count for count in start.counts if count <= self._reach]
        literals = [number for number in start.literals if number <= cheap]
        past = int(_MARGIN * max([repeats.USUAL_CALLS, *known, *literals])) + 2
        if known or literals or self._size.limit:
            yield from ((min(past, self._longest - 1), *pair) for pair in self._pairs)
        left = _FOR_EXACTNESS
        lengths = [n + step for n in known for step in (-1, 0, 1)] + [3 * n for n in known]
        lengths += [n + step for n in literals for step in (-1, 0)]
        for length, pair in itertools.product(dict.fromkeys(lengths), self._pairs):
            is_due = length + 1 in known and pair[0] == pair[1]  # the call that makes the count
            if 4 < length < self._longest and (length <= left or is_due):
                left -= length
                yield length, *pair

    def _judged(self, meter: CoverageMeter, sample: Sample | None, stream: int) -> Ruling | None:
        """Returns the difference on one sequence, if any.

        It is cut at a call where only one side raised.
        """
        cases = self._domain.cases([sample], [stream]) if sample else []
        rulings = meter.judge.screen(cases) if cases else []
        if found := meter.judge.settle(rulings):
            return found
        for ruling in rulings:
            if sample and (place := _first_parting(ruling.trial)) < sample.sizes[repeats.CALLS]:
                shorter = self._domain.resized(sample, {repeats.CALLS: range(int(place))})
                return self._judged(meter, shorter, stream)
            if ruling.status in CLEAR_CUT:
                # Tracing is dear, so a side with nothing left to reach is spared it.
                spared: dict[BranchMap, list[BranchTrace]] = {
                    a: [] for a in meter.maps if a.is_complete
                }
                meter.record([ruling.trial], "steered", spared)
        return None

    def _drawn_starts(self) -> list[_Opening]:
        """Returns some small cases without calls, the same on every run, each with its counts."""
        drawn = self._domain.drawn(generator(0), _STARTS)
        bare = [sample for s in drawn if (sample := self._domain.resized(s, {repeats.CALLS: []}))]
        cases = self._domain.cases(bare, [0] * len(bare))
        middle = np.median([count_elements(case.values) for case in cases] or [0])
        return [self._start(case) for case in cases if count_elements(case.values) <= middle]

    def _start(self, case: Case) -> _Opening:
        """Returns a case with the counts that the code's expressions come to for its arguments.

        A struct's fields and the options go by their names, other arguments by their places.
        """
        numbers: list[tuple[str, set[str], float]] = []
        for place, (name, value) in enumerate(
            zip(self._inputs.arguments, case.values, strict=True)
        ):
            spellings = (self._parameters, self._loaded.parameters)
            names = {name, *(own[place] for own in spellings if place < len(own))}
            parts = (
                [(f"{name}.{k}", {k}, v) for k, v in value.items()] if type(value) is dict else []
            )
            for path, own, part in parts or [(name, names, value)]:
                if isinstance(part, np.ndarray) and part.size == 1 and part.dtype.kind in "iuf":
                    numbers.append((path, own, float(part.item())))

        def found(leaving_out: str = "") -> set[float]:
            given = {n: number for path, own, number in numbers for n in own if path != leaving_out}
            pairs = ((side, text) for side, texts in self._expressions for text in texts)
            return {n for side, text in pairs for n in side.values(text, given)}

        known = found()
        self._count_arguments.update(path for path, _, _ in numbers if found(path) != known)
        literals = self._original.literals | self._port.literals
        if self._loaded.classdef:
            variables = {v.name for v in self._inputs.variables if v.whole}
            literals |= {number for path, _, number in numbers if path in variables}
        return _Opening(case, _whole(known), _whole({n for n in literals if n % 1 == 0}))

    def _kinds(self) -> list[tuple[_CallKind, _CallKind]]:
        """Returns each kind of call that may change what is remembered, with each that
        may show it.
        """
        described = self._loaded.classdef
        filling, showing = [], []
        for number, group in enumerate(self._groups):
            most = max((_options(variable) for _, variable in self._choices(group)), default=0)
            steady = [_CallKind(number, choice) for choice in range(min(most, _MOST_CHOICES))]
            method = described.methods.get(group.name) if described else None
            if not (described and method and _only_reads(method, described)):
                filling += [*steady, _CallKind(number, None)]
            if not described or (method and method.outputs > method.gives_itself):
                showing += steady or [_CallKind(number, None)]
        return [(kind, last) for kind in filling for last in dict.fromkeys([kind, *showing])]

    def _choices(self, group: Group) -> list[tuple[int, Variable]]:
        """Returns a call's choices and flags, each with its place among the call's variables.

        A long sequence holds them steady, since a counter may only advance in one mode. An argument
        that is itself a count is left out, as it is already fixed for the whole sequence.
        """
        variables = enumerate(group.item.variables)
        return [
            (at, v) for at, v in variables if _options(v) and v.name not in self._count_arguments
        ]

    def _sample(
        self,
        start: Case,
        length: int,
        filling: _CallKind,
        last: _CallKind,
        rng: np.random.Generator,
    ) -> Sample | None:
        """Returns a sequence of `length` calls of one kind, followed by one call of the `last`
        kind.

        For a class the last call is one of the sequence. For a function it is the case's own.
        """
        base, is_class = start.sample, bool(self._loaded.classdef)
        assert base
        length = math.ceil(length / self._share_kept(filling.method))
        count = min(length + is_class, self._longest)
        drawn = self._domain.redrawn({**base.sizes, repeats.CALLS: count}, rng)
        if drawn is None:
            raise ParityError("no inputs could be drawn for so many")
        arrays, places = [array.copy() for array in drawn.arrays], self._inputs.places
        for place, variable in enumerate(self._inputs.variables):
            if not repeats.is_per_call(variable) and (
                is_class or variable.name in self._count_arguments
            ):
                arrays[place] = base.arrays[place]
        arrays[places[repeats.ALIKE]] = np.zeros((1, 1))
        if is_class:
            arrays[places[repeats.SEVERAL]] = np.zeros((1, 1))
            arrays[places[repeats.METHOD]][...] = [*[filling.method] * (count - 1), last.method]
        group = self._groups[filling.method]
        for at, variable in enumerate(() if is_class else group.item.variables):
            if variable.name in self._count_arguments:
                arrays[group.start + at][...] = base.arrays[at][..., None]
        for at, variable in self._choices(group) if filling.choice is not None else ():
            arrays[group.start + at][...] = (filling.choice or 0) % _options(variable)
        group = self._groups[last.method]
        for at, variable in self._choices(group) if last.choice is not None else ():
            array = arrays[group.start + at][..., -1] if is_class else arrays[at]
            array[...] = (last.choice or 0) % _options(variable)
        return drawn._replace(arrays=tuple(arrays))

    def _share_kept(self, method: int) -> float:
        """Returns a low estimate of the share of a method's calls that its `where` keeps."""
        group, shares = self._groups[method], self._shares_kept
        if method not in shares and any(not step.name for step in group.item.derivations):
            shares[method] = 1
            kind, tried = _CallKind(method, None), min(100, self._longest - 1)
            rng = generator(0)
            samples = [self._sample(s.case, tried, kind, kind, rng) for s in self._starts[:4]]
            cases = self._domain.cases([s for s in samples if s], [0] * len(samples))
            kept = min((case.values[-1].size for case in cases), default=tried)
            shares[method] = min(max(0.9 * kept / tried, 0.05), 1)
        return shares.get(method, 1)


def _whole(numbers: set[float]) -> list[int]:
    """Returns the sizes of these numbers rounded up, in order, without 0 and 1."""
    return sorted({math.ceil(abs(n)) for n in numbers if math.isfinite(n)} - {0, 1})


def _options(variable: Variable) -> int:
    """How many values a choice or a flag has; 0 for anything else."""
    is_flag = "logical" in variable.words and not variable.shape
    return len(variable.choices) or 2 * is_flag


def _only_reads(method: Method, described: Classdef) -> bool:
    """Whether it takes nothing, gives something, and neither sets nor calls anything of its own."""
    source = method.source
    changes = re.search(r"\w\.\w+[^=;\n]*(?<![<>~=])=(?!=)|\+\+|\w\.\w+\.\w", source.code)
    calls = source.words & {"persistent", "global", *described.methods} - {method.name}
    return not (method.parameters or changes or calls) and method.outputs > method.gives_itself


def _first_parting(trial: Trial) -> float:
    """Returns the place, from 1, of the first call at which only one side raised; else infinity."""
    sides: Sequence[object] = [*trial.original.values[:1], *trial.port.values[:1]]
    raised = [set(side.contents["raised"].flat) for side in sides if isinstance(side, Returned)]
    return min(raised[0] ^ raised[1], default=math.inf) if len(raised) == 2 else math.inf
