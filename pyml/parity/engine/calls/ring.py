"""Chooses the widened cases of a pair, from what its code shows and what the original accepts."""

import functools
import inspect
import itertools
import re
from collections.abc import Iterator, Mapping

from pyml.parity.core.turns import in_turn
from pyml.parity.core.values import Value
from pyml.parity.inputs.calls import widening
from pyml.parity.inputs.calls.domain import CallDomain
from pyml.parity.inputs.calls.variation import Domains
from pyml.parity.inputs.calls.wanted import is_wanted
from pyml.parity.sides.bench import Bench
from pyml.parity.sides.port.call import matching_name

_CALLS = 6  # real calls that are widened
_MINDING_SIGNS = frozenset({"mod", "rem", "fix", "sign", "atan2", "atan2d", "nthroot"})
_MINDS_NAN = re.compile(r"isnan|isfinite|omitnan|rmmissing|nan[a-z]+")
# Code with one of these words may act on a text, as a command or as the name of a file.
ACTING = frozenset({"system", "unix", "dos", "popen", "eval", "evalc", "urlread", "webread"})


def widened_cases(
    domains: Domains, bench: Bench, defaults: Mapping[str, Value], most: int
) -> list[widening.Widened]:
    """Returns the widened cases that the original accepts, taken in turn from a few real calls.

    `defaults` are the original's, for the last arguments, which no call passed.
    """
    facts = _facts_of(bench, defaults)
    numbers = range(0, len(domains.calls), len(domains.calls) // _CALLS + 1)
    every = in_turn(_for_both_sides(domains.of(number), facts, bench) for number in numbers)
    chosen = [*itertools.islice(every, most)]
    accepted = set(map(id, domains.context.screen([each.case for each in chosen])))
    return [each for each in chosen if id(each.case) in accepted]


def _for_both_sides(
    domain: CallDomain, facts: widening.CodeFacts, bench: Bench
) -> Iterator[widening.Widened]:
    """Yields a call's widened cases, but for those that the conventions leave out or undo.

    If only the original were given another tolerance, say, a right port would differ.
    """
    request = bench.request
    for each in widening.widened(domain, facts):
        if not request.conventions or (
            is_wanted(each.case, bench.names, request.conventions)
            and not bench.port.is_given_the_same(each.case, domain.call, request)
        ):
            yield each


def _facts_of(bench: Bench, defaults: Mapping[str, Value]) -> widening.CodeFacts:
    """Returns what the original's code shows, with the defaults of arguments that both take."""
    target, count = bench.reference.target, len(bench.names)
    optional = range(count - len(defaults), count)
    shared = itertools.takewhile(functools.partial(_port_takes, bench), optional)
    return widening.CodeFacts(
        widening.option_words_in(target.source.code),
        minds_signs=not _MINDING_SIGNS.isdisjoint(target.source.words),
        minds_nan=any(_MINDS_NAN.fullmatch(word) for word in target.source.words),
        may_act_on_text=not ACTING.isdisjoint(target.words),
        defaults={place: defaults[bench.names[place]] for place in shared},
    )


def _port_takes(bench: Bench, place: int) -> bool:
    """Returns whether the argument in this place would reach a parameter of its own name.

    A port often words its options anew, as `deg=True` for `unit = 'deg'`. What it then makes of
    the original's value says nothing.
    """
    loaded, conventions = bench.port.loaded, bench.request.conventions
    rules = [conventions.rule(name) for name in bench.names[: place + 1]]
    if rules[-1].keyword or not rules[-1].passed:
        return rules[-1].passed
    name = matching_name(bench.names[place], loaded.parameters)
    if not (name and loaded.signature):
        return False
    if loaded.signature.parameters[name].kind is inspect.Parameter.KEYWORD_ONLY:
        return True
    before = [rule for rule in rules[:-1] if rule.passed and not rule.keyword]
    return loaded.parameters.index(name) == len(before)
