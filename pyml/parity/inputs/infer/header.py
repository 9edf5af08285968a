"""What an original takes: its parameters, and the options that it reads from `varargin`."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from tree_sitter import Node

from pyml.parity.core.matlab import parser, validation
from pyml.parity.core.matlab.lexer import Source
from pyml.parity.core.target import Target

_MOST_WRAPPERS = 3
_PARSER_METHODS = {
    **dict.fromkeys(("addParameter", "addParamValue"), "named"),
    **dict.fromkeys(("addOptional", "addRequired"), "positional"),
}
_DYNAMIC_FIELD = re.compile(r"(\w+)\.\(.*\)")  # as in opts.(name)
_LOOKS_AT_ARGUMENTS = frozenset({"nargin", "exist", "varargin", "arguments"})


class Setting(NamedTuple):
    """An argument that the code names apart from its header, such as a name-value option."""

    name: str
    default: Node | None = None
    check: Node | None = None  # a function that accepts its good values
    variable: str = ""  # where its value is put, if not in a field of its name


@dataclass
class Header:
    """A parsed function or script, with what it takes."""

    source: Source
    root: Node
    function: Node | None  # None for a script, or a function with no source
    parameters: list[str]
    has_rest: bool = False
    parsed: list[Setting] = field(default_factory=list)  # by inputParser, from their places
    options: list[Setting] = field(default_factory=list)

    @property
    def words(self) -> set[str]:
        """Every word in the function's code, those in its strings included."""
        return set(re.findall(r"[A-Za-z]\w*", parser.text(self.function)))

    @property
    def has_defaults(self) -> bool:
        """Whether its code shows that it may be called with fewer arguments."""
        in_header = "=" in self.source.code.partition("(")[2].partition(")")[0]
        return in_header or not _LOOKS_AT_ARGUMENTS.isdisjoint(self.words)

    def guards(self, renamed: Mapping[str, str] | None = None) -> list[str]:
        """Returns what its own checks demand of the arguments alone, as Octave conditions.

        `if a >= b, error(...)` gives `~any(a >= b)`. `renamed` has other names for parameters.
        """
        tests = []
        for statement in parser.inside(self.function, "block") if self.function else ():
            if statement.type == "if_statement" and _raises(statement):
                tests.append(("~any", statement.named_children[0]))
            elif parser.text(statement).startswith("assert("):
                tests.append(("all", parser.inside(statement, "arguments")[0]))
        unknown = {"nargin", "nargout", "exist", *self.source.assigned} - {*self.parameters}
        return [
            " ".join(f"{quantifier}({_with_names(test, renamed or {})})".split())
            for quantifier, test in tests
            if not Source(parser.text(test)).words & unknown
        ]


def _with_names(expression: Node, renamed: Mapping[str, str]) -> str:
    """Returns the code of an expression with its variables renamed. Fields keep their names."""
    code, start = bytearray(expression.text or b""), expression.start_byte
    for name in reversed([*parser.descendants(expression, "identifier")]):
        first, last = name.start_byte - start, name.end_byte - start
        if parser.text(name) in renamed and not code[:first].endswith(b"."):
            code[first:last] = renamed[parser.text(name)].encode()
    return code.decode(errors="replace")


def _raises(branch: Node) -> bool:
    """Returns whether the first thing that an `if` does is to call `error`."""
    return any(
        parser.text(first).startswith("error") for first in parser.inside(branch, "block")[:1]
    )


def working_header(target: Target) -> Header:
    """Returns the header of the function that does the work.

    That is the original's own, unless it only passes `varargin{:}` on to another of the user's
    files.
    """
    sources = {file.stem: source for file, source in target.files.items()}
    header = header_of(target.source)
    for _ in range(_MOST_WRAPPERS):
        passed_on = re.findall(r"(\w+)\(varargin\{:\}\)", parser.text(header.function))
        if header.parameters or header.options or not sources.keys() & passed_on[:1]:
            break
        header = header_of(sources[passed_on[0]])
    return header


def header_of(source: Source, is_function: bool = True) -> Header:
    """Returns what the first function in a source takes, or an empty header for a script.

    Options come from an `arguments` block, an `inputParser`, or a loop over `varargin`.
    """
    root = parser.parse(source)
    functions = parser.descendants(root, "function_definition", "lambda")
    function = next(functions, None) if is_function else None
    parameters = [name for name in source.parameters if name != "varargin"]
    header = Header(source, root, function, parameters, "varargin" in source.parameters)
    if function is None:
        return header
    if declared := validation.declarations(function):
        header.parameters = [line.name for line in declared if line.role == "positional"]
        header.has_rest = any(line.role == "repeating" for line in declared)
        named = (line for line in declared if line.role == "named")
        header.options = [Setting(line.name.partition(".")[2], line.default) for line in named]
        return header
    for role, setting in _added_to_a_parser(function):
        (header.options if role == "named" else header.parsed).append(setting)
    if header.has_rest:
        parameters += [s.name for s in header.parsed if s.name not in parameters]
        found = header.options or _options_of_a_loop(function)
        header.options = list({s.name.lower(): s for s in found if s.name.isidentifier()}.values())
    else:
        header.options = []
    return header


def _added_to_a_parser(function: Node) -> Iterator[tuple[str, Setting]]:
    """Yields each argument that is added to an `inputParser`, after "named" or "positional"."""
    for call in parser.descendants(function, "function_call"):
        method, given = parser.text(call.children[0]), parser.inside(call, "arguments")
        given = given if given and given[0].type == "string" else given[1:]
        if method in _PARSER_METHODS and given and given[0].type == "string":
            rest = iter(given[1:])
            default = None if method == "addRequired" else next(rest, None)
            yield (
                _PARSER_METHODS[method],
                Setting(str(parser.literal(given[0])), default, next(rest, None)),
            )


def _options_of_a_loop(function: Node) -> Iterator[Setting]:
    """Yields the options that a loop takes from the names and values in `varargin`.

    The loop tests each name, as in `case 'limit', top = varargin{k + 1}`, or makes a field of it,
    as in `opts.(varargin{k}) = varargin{k + 1}`.
    """
    assignments = list(parser.descendants(function, "assignment"))
    defaults = {parser.text(node.children[0]): node.children[-1] for node in assignments[::-1]}
    held = [name for name, value in defaults.items() if parser.text(value).startswith("varargin{")]
    for node in assignments:
        left, right = parser.text(node.children[0]), parser.text(node.children[-1])
        is_next = re.search(r"varargin\{(?![\d:]+\}|end\})", right)
        if not (is_next or right in held):
            continue
        if holder := _DYNAMIC_FIELD.fullmatch(left):
            yield from _fields(holder[1], defaults)
        elif name := _name_tested(node, function):
            first = defaults[left]
            yield Setting(name, None if first == node.children[-1] else first, variable=left)


def _fields(holder: str, defaults: dict[str, Node]) -> Iterator[Setting]:
    """Yields an option for each field that the struct `holder` is given by default.

    `defaults` has the first value that is assigned to each variable or field.
    """
    made = defaults.get(holder)
    if made and parser.text(made) in defaults:  # opts = defaults
        holder, made = parser.text(made), defaults[parser.text(made)]
    given = parser.inside(made, "arguments") if made else []
    for name, value in zip(given[::2], given[1::2], strict=False):
        yield Setting(str(parser.literal(name)), value)
    for target, value in reversed(defaults.items()):
        if target.startswith(f"{holder}."):
            yield Setting(target.removeprefix(f"{holder}."), value)


def _name_tested(statement: Node, function: Node) -> str:
    """Returns the string that the nearest `case` or `if` around a statement tests for, if any."""
    branch = statement.parent
    while branch and branch != function:
        if branch.type in ("case_clause", "if_statement", "elseif_clause"):
            names = list(parser.descendants(branch.named_children[0], "string"))
            return str(parser.literal(names[0])) if names else ""
        branch = branch.parent
    return ""


def mentioned(header: Header, names: Sequence[str]) -> list[Setting]:
    """Returns as options those of the port's keywords that the original has as a string or field.

    This finds the options of an original that parses `varargin` in some way of its own.
    """
    spelt = {word.replace("_", "").lower(): word for word in sorted(header.words, reverse=True)}
    code = parser.text(header.function)
    found = (spelt.get(name.replace("_", "").lower()) for name in names)
    return [
        Setting(word, variable=word) for word in found if word and re.search(rf"['.]{word}\b", code)
    ]
