"""What a name means to the ports of a project, wherever an argument, output or field bears it."""

import functools
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from pyml.parity.core.errors import ParityError, suggestion

Line = tuple[str, str]  # names, and what is said of them

SPARSE = "sparse"  # stands for every sparse matrix
NARGIN = "nargin"  # and this for the count of arguments
DRAWS = "rand"  # and this for the random numbers that the original draws
_NEVER = (float("nan"),)  # which no value equals
SPARSE_CLASSES = [
    f"{kind}_{family}" for family in ("matrix", "array") for kind in ("csr", "csc", "coo", "lil")
]
_NAME = r"[A-Za-z]\w*"
_KEY = re.compile(rf"{_NAME}(\.{_NAME})*", re.ASCII)
_COLUMNS = re.compile(r"index in columns? ([1-9]\d{0,5}(?:, ?[1-9]\d{0,5})*)", re.ASCII)
_NAMED = re.compile(r"named (\S+)")
_LITERAL = r"'[^']*'|-?\d+(?:\.\d+)?"
_ONLY = re.compile(rf"only ((?:{_LITERAL})(?:, ?(?:{_LITERAL}))*)", re.ASCII)
_KEYWORD = re.compile(r"keyword (\w+)")
_FLAG = re.compile(r"word for (\w+) ?= ?(True|False|'[^']*')")
_ORDER = re.compile(rf"returned as ({_NAME}(?:, ?{_NAME})+)", re.ASCII)
_WORDS: dict[str, dict[str, Any]] = {
    "index": {"role": "index"},
    "integer": {"role": "integer"},
    "float": {"role": "real"},
    "complex": {"is_complex": True},
    "1-D": {"layout": "vector"},
    "2-D": {"layout": "array"},
    "squeezed": {"layout": "natural"},
    "last axis first": {"stacked": True},
    "transposed": {"transposed": True},
    "list": {"listed": True},
    "None if empty": {"none_if_empty": True},
    "default if empty": {"default_if_empty": True},
    "keywords": {"struct": "keywords"},
    "attributes": {"struct": "attributes"},
    "not passed": {"passed": False},
    "only if omitted": {"only": _NEVER},
    "as the port takes": {"as_port_takes": True},
    "ignored": {"compared": False},
    "changed in place": {"may_change": True},
    **{name: {"sparse": name} for name in ("dense", *SPARSE_CLASSES)},
}
_PHRASES = (
    *("index in columns 1, 2", "named NAME", "keyword NAME", "word for NAME='text'"),
    *("only 0, 1", "returned as B, A", "through PORT"),
)


class Rule(NamedTuple):
    role: str = ""  # as in a Form
    layout: str = ""
    columns: tuple[int, ...] = ()  # those that hold positions, counted from 0
    stacked: bool = False  # a stack of matrices runs along the first axis, not the last
    transposed: bool = False
    is_complex: bool = False  # even where Octave has dropped imaginary parts that are all 0
    listed: bool = False
    none_if_empty: bool = False
    default_if_empty: bool = False
    sparse: str = ""
    struct: str = ""
    name: str = ""  # of a field, in Python
    keyword: str = ""  # by which the port takes an argument
    flag: tuple[str, str | bool] | None = None  # the keyword and value that this word stands for
    through: str = ""  # a function that turns the value into what the port takes
    only: tuple[str | float, ...] = ()  # real calls in which it is anything else are left out
    as_port_takes: bool = False
    passed: bool = True
    compared: bool = True
    may_change: bool = False


@dataclass(frozen=True)
class Conventions:
    """Where lines contradict each other, the longer name wins, and then the later line."""

    lines: tuple[Line, ...] = ()
    folder: Path = Path()  # where the path of a `through` starts

    def __bool__(self) -> bool:
        return bool(self.lines)

    def extended(self, lines: Iterable[Line]) -> "Conventions":
        return Conventions((*self.lines, *lines), self.folder)

    def rule(self, path: str) -> Rule:
        """For an argument or an output, or a field within one such as `mpc.order.bus`."""
        if path not in self._rules:
            names = path.split(".")
            said: dict[str, Any] = {}
            for start in reversed(range(len(names))):
                said |= self._said.get(".".join(names[start:]), {})
            self._rules[path] = Rule(**said)
        return self._rules[path]

    @property
    def converters(self) -> list[str]:
        """What the `through` of each line names."""
        return [said["through"] for said in self._said.values() if said.get("through")]

    def field_named(self, path: str, name: str) -> str:
        """The original's name for the field that the port calls `name`."""
        renamed = (key.rpartition(".")[2] for key, said in self._said.items() if "name" in said)
        return next((own for own in renamed if self.rule(f"{path}.{own}").name == name), name)

    def places(self, outputs: Sequence[str]) -> list[int]:
        """Where the port returns each of the original's outputs."""
        places = list(range(len(outputs)))
        for key, text in self.lines:
            order = _ORDER.fullmatch(text.strip())
            if order and set(names_in(key)) <= set(outputs):
                taken = sorted(map(outputs.index, names_in(key)))
                for place, name in zip(taken, names_in(order[1]), strict=True):
                    places[outputs.index(name)] = place
        return places

    @functools.cached_property
    def _rules(self) -> dict[str, Rule]:
        return {}

    @functools.cached_property
    def _said(self) -> dict[str, dict[str, Any]]:
        said: dict[str, dict[str, Any]] = {}
        for key, text in self.lines:
            for name in names_in(key):
                said[name] = said.get(name, {}) | meaning((key, text))
        return said


def names_in(key: str) -> list[str]:
    return [name.strip() for name in key.split(",")]


def gathered(lines: Iterable[Line]) -> list[Line]:
    """Returns the lines with one for all the names of which the same is said."""
    keys: dict[str, list[str]] = {}
    for key, text in lines:
        keys.setdefault(text, []).append(key)
    return [(", ".join(dict.fromkeys(names)), text) for text, names in keys.items()]


def is_word(text: str) -> bool:
    """Returns whether a text could be a flag word, and so be named in a line."""
    return bool(re.fullmatch(_NAME, text, re.ASCII))


def changes_a_value(line: Line) -> bool:
    """Returns whether a line alters or drops a value, as an off-by-one or an oversight would."""
    said = meaning(line)
    return said.get("role") == "index" or "columns" in said or said.get("passed") is False


def is_reordering(text: str) -> bool:
    """Returns whether a line with this text speaks of its names together, not of each alone."""
    return bool(_ORDER.fullmatch(text.strip()))


def as_toml(line: Line) -> str:
    key, text = line
    return f'{key} = "{text}"' if key.isidentifier() else f'"{key}" = "{text}"'


def meaning(line: Line) -> dict[str, Any]:
    """The fields of a Rule that a line sets. Raises for one that means nothing."""
    key, text = line
    if not all(map(_KEY.fullmatch, names_in(key))):
        raise ParityError(f"'{key}' is not a name, such as bus or mpc.bus, or a list of them")
    if order := _ORDER.fullmatch(text.strip()):
        names = names_in(key)
        if sorted(names_in(order[1])) != sorted(set(names)) or len(set(names)) < len(names):
            raise ParityError(f"'{text}' must reorder the very outputs that '{key}' lists")
        return {}
    clauses, *through = re.split(r"(?:^|;)\s*through\s", text, maxsplit=1)
    said: dict[str, Any] = {"through": through[0].strip()} if through else {}
    for clause in clauses.split(";") if clauses or not through else ():
        clause = " ".join(clause.split())
        if clause in _WORDS:
            said |= _WORDS[clause]
        elif clause == "plain":
            said |= Rule()._asdict()
        elif columns := _COLUMNS.fullmatch(clause):
            said["columns"] = tuple(sorted({int(n) - 1 for n in names_in(columns[1])}))
        elif only := _ONLY.fullmatch(clause):
            written = re.findall(_LITERAL, only[1])
            said["only"] = tuple(w[1:-1] if w[0] == "'" else float(w) for w in written)
        elif named := _NAMED.fullmatch(clause):
            said["name"] = named[1]
        elif keyword := _KEYWORD.fullmatch(clause):
            said["keyword"] = keyword[1]
        elif flag := _FLAG.fullmatch(clause):
            said["flag"] = flag[1], {"True": True, "False": False}.get(flag[2], flag[2][1:-1])
        else:
            known = [*_WORDS, "plain", *_PHRASES]
            hint = suggestion(clause, known) or f" They are: {'; '.join(known)}."
            raise ParityError(f"'{clause}', said of {key}, is not a convention.{hint}")
    return said
