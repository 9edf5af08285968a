"""Calls with an option that Octave refuses or ignores, sent to a stand-in that has it.

`sum(X, "all")` becomes `pyml_sum(X, "all")`. Any other call of `sum` stays Octave's own.
"""

import functools
import re
from collections.abc import Collection, Iterator
from typing import NamedTuple

from tree_sitter import Node

from pyml.parity.core.matlab import parser, rewrite
from pyml.parity.core.matlab.divergences import is_within
from pyml.parity.core.matlab.lexer import Source
from pyml.parity.core.matlab.parser import Parsed
from pyml.parity.core.matlab.rewrite import Edit

_NAN = frozenset({"omitnan", "includenan", "omitmissing", "includemissing"})
_SEVERAL = re.compile(r"\[\s*\d+[\s,]+\d[\d\s,]*\]|\d+\s*:\s*\S+")


class Lack(NamedTuple):
    """Which calls of a function need its stand-in."""

    until: int | None  # the last major version of Octave in which they do
    words: frozenset[str] = frozenset()  # those with one of these options
    dimension: int | None = None  # those with a list of dimensions at this place, from 0
    most: int | None = None  # those with more arguments than this
    of_datatypes: bool = False  # the fault is that package's, or shows only with its objects


def _each(names: str, lack: Lack) -> dict[str, Lack]:
    return dict.fromkeys(names.split(), lack)


LACKS = {
    **_each("sum prod any all mode bounds range", Lack(10, _NAN | {"all"}, dimension=1)),
    **_each("mean median", Lack(8, _NAN | {"all", "native", "double", "default"}, dimension=1)),
    **_each("std var", Lack(8, _NAN | {"all"}, dimension=2)),
    **_each("min max prctile quantile", Lack(10, _NAN | {"all", "linear"}, dimension=2)),
    **_each("cumsum cumprod cummin cummax", Lack(10, _NAN | {"forward", "reverse"})),
    **_each("movmean movmedian movsum movprod movmin movmax movstd movvar", Lack(10, most=2)),
    "round": Lack(None, most=1),
    "sortrows": Lack(None, frozenset({"ascend", "descend"})),
    **_each("readtable weekday str2double string", Lack(None, most=0, of_datatypes=True)),
}


def needed_on(octave: str, has_datatypes: bool) -> frozenset[str]:
    """Returns the functions that this version of Octave needs mended."""
    return frozenset(
        name
        for name, lack in LACKS.items()
        if is_within(octave, 0, lack.until) and (has_datatypes or not lack.of_datatypes)
    )


@functools.lru_cache(maxsize=2048)
def named_in(source: Source) -> frozenset[str]:
    """Returns the functions whose calls here may need a stand-in. It spares most files a parse."""
    if not (names := source.words & LACKS.keys()):
        return frozenset()
    called = names.intersection(re.findall(r"(\w+)\s*\(", source.code))
    options = {word.lower() for word in re.findall(r"""['"](\w+)(?=['"])""", source.code)}
    return frozenset(name for name in called if _may_need(LACKS[name], source, options))


def _may_need(lack: Lack, source: Source, options: Collection[str]) -> bool:
    if lack.most is not None or not lack.words.isdisjoint(options):
        return True
    return lack.dimension is not None and bool(re.search(r"(\d\s*\]|:\s*\d)\s*\)", source.code))


def edits(parsed: Parsed, names: Collection[str]) -> Iterator[Edit]:
    """Yields the edits that rename the calls of these functions that need their stand-ins."""
    calls = parser.descendants(parsed.root, "function_call") if names else ()
    wanted = [call for call in calls if parser.text(call.children[0]) in names and _needs(call)]
    own = parser.defined_in(parsed) if wanted else set()
    for call in wanted:
        name = parser.text(call.children[0])
        if name not in own and not parser.is_member(call):
            yield rewrite.replace(parsed, call.children[0], f"pyml_{name}")


def has_computed_dimension(call: Node) -> bool:
    """Whether a call's dimension is no literal, and so may turn out to be a list of several."""
    place = LACKS[parser.text(call.children[0])].dimension if call.type == "function_call" else None
    given = parser.inside(call, "arguments")[place:][:1] if place else []
    return any(parser.literal(each) is None for each in given)


def _needs(call: Node) -> bool:
    lack, given = LACKS[parser.text(call.children[0])], parser.inside(call, "arguments")
    if lack.most is not None:
        return len(given) > lack.most
    words = {str(word).lower() for option in given[1:] for word in parser.literals(option)}
    dimensions = given[lack.dimension :][:1] if lack.dimension else []
    is_list = any(_SEVERAL.fullmatch(parser.text(each)) for each in dimensions)
    return is_list or not lack.words.isdisjoint(words)
