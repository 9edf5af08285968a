"""The rules that tag the arguments of a call of one of Octave's own functions.

A slot is an argument of the original, or a field of one. A `Flow` says which slots went into a
value: `same` unchanged, `exact` by sums and products, and `value` in any way.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from tree_sitter import Node

from pyml.parity.core.matlab import parser
from pyml.parity.inputs.infer import library
from pyml.parity.inputs.infer.flow import NONE, Flow, merged
from pyml.parity.inputs.infer.tags import Tag, TagRule

_ANGLE_PERIODS = (180, 360)  # a remainder by one of these wraps an angle, which need not be whole


@dataclass(frozen=True)
class LibraryCall:
    """A call with one argument at least: the function's name, and each argument's code and flow."""

    name: str
    nodes: Sequence[Node]
    flows: Sequence[Flow]

    @property
    def literals(self) -> list[str | float]:
        return [value for node in self.nodes for value in parser.literals(node)]

    @property
    def texts(self) -> list[str]:
        """The strings that are written out among its arguments."""
        return [value for value in self.literals if isinstance(value, str)]

    @property
    def is_remainder(self) -> bool:
        return self.name in ("mod", "rem") and len(self.nodes) == 2

    def at(self, places: Iterable[int]) -> Flow:
        """Returns the merged flow of the arguments at these places, counted from 0."""
        return merged([self.flows[place] for place in places if place < len(self.flows)])


_Finder = Callable[[LibraryCall], Iterable[str]]


def _passed_to(functions: str, places: Sequence[int] = (0,)) -> _Finder:
    """Returns a finder of the slots passed unchanged to these functions at these places."""
    names = functions.split()
    return lambda call: call.at(places).same if call.name in names else NONE


def _going_into(functions: str) -> _Finder:
    """Returns a finder of the slots that go in any way into these functions' first argument."""
    names = functions.split()
    return lambda call: call.flows[0].value if call.name in names else NONE


def _either_operand_of(function: str) -> _Finder:
    """Returns a finder of both slots in a call with two arguments, such as `max(x, y)`."""
    return lambda c: merged(c.flows).same if c.name == function and len(c.flows) == 2 else NONE


def _sizes(call: LibraryCall) -> Flow:
    """Returns the merged flow of the arguments that are counts, such as n in `repmat(x, n)`."""
    if call.name in library.SIZED_BY_ALL:
        return merged(call.flows)
    return call.at(library.COUNT_PLACES.get(call.name, ()))


def _opened_file(call: LibraryCall, for_writing: bool) -> Iterable[str]:
    is_written = bool(call.texts) and call.texts[0][:1] in "wa"
    return call.flows[0].same if call.name == "fopen" and is_written == for_writing else NONE


def _dividend_of_whole_number(call: LibraryCall) -> Iterable[str]:
    divisor = parser.literal(call.nodes[1]) if call.is_remainder else None
    is_whole = isinstance(divisor, int) and divisor > 1 and divisor not in _ANGLE_PERIODS
    return call.flows[0].exact if is_whole else NONE


def _operands_of_varying_remainder(call: LibraryCall) -> Iterable[str]:
    varies = call.is_remainder and parser.literal(call.nodes[1]) is None
    return call.flows[0].exact | call.flows[1].same if varies else NONE


def _compared_with_text(call: LibraryCall) -> Iterable[str]:
    return merged(call.flows).same if call.name in ("strcmp", "strcmpi") and call.texts else NONE


def _tested_fields(call: LibraryCall) -> Iterable[str]:
    keys = [key for key in call.texts if key.isidentifier()] if call.name == "isfield" else []
    return [f"{slot}.{key}" for slot in call.flows[0].same for key in keys]


_OF_TEXT = (
    "strsplit strtrim strrep strfind strtok regexp regexprep regexpi upper lower toupper tolower "
    "isspace isletter isalpha isdigit isupper islower isalnum ispunct isstrprop str2num str2double "
    "ostrsplit deblank strcat sscanf bin2dec hex2dec strcmp strcmpi strjoin iscellstr"
)
_OF_SEVERAL_TEXTS = "strsplit strrep strfind strcmp strcmpi strcat strjoin"
_FILE_READERS = "load dlmread csvread fileread importdata textread imread audioread"
_OF_DIGITS = "bitshift bitget dec2bin dec2base dec2hex isprime factor"
_OF_SPREAD = "std var cov corr corrcoef diff gradient interp1 trapz hanning hamming"
_STEEP = "exp expm1 expm sinh cosh tanh gamma erfc"

CALL_RULES: list[TagRule[LibraryCall]] = [
    TagRule("text function", Tag.TEXT, "strtrim(x)", _passed_to(_OF_TEXT)),
    TagRule("second text", Tag.TEXT, "strfind(y, x)", _passed_to(_OF_SEVERAL_TEXTS, (1, 2))),
    TagRule(
        "cell function", Tag.CELL, "iscell(x)", _passed_to("strjoin cell2mat iscell iscellstr")
    ),
    TagRule("counted", Tag.HAS_ELEMENTS, "numel(x)", _passed_to("numel length", (0, 1))),
    TagRule("loaded", Tag.FILE_TO_READ, "load(x)", _passed_to(_FILE_READERS)),
    TagRule("saved", Tag.FILE_TO_WRITE, "csvwrite(x, 1)", _passed_to("save dlmwrite csvwrite")),
    TagRule("opened to read", Tag.FILE_TO_READ, "fopen(x)", lambda c: _opened_file(c, False)),
    TagRule("opened to write", Tag.FILE_TO_WRITE, "fopen(x, 'w')", lambda c: _opened_file(c, True)),
    TagRule(
        "part of a file's name",
        Tag.TEXT,
        "fopen(fullfile(x, 'a.txt'))",
        lambda call: call.flows[0].value - call.flows[0].same if call.name == "fopen" else NONE,
    ),
    TagRule("divisibility", Tag.INTEGER, "gcd(x, y)", _passed_to("gcd lcm idivide", (0, 1))),
    TagRule("bitwise", Tag.BITS, "bitand(y, x)", _passed_to("bitand bitor bitxor", (0, 1))),
    TagRule("digits or factors", Tag.BITS, "dec2bin(x)", _passed_to(_OF_DIGITS)),
    TagRule("group numbers", Tag.SUBSCRIPT, "accumarray(x, y)", _passed_to("accumarray")),
    TagRule("sparse positions", Tag.SUBSCRIPT, "sparse(x, y, 1)", _passed_to("sparse", (0, 1))),
    TagRule("positions", Tag.SUBSCRIPT, "ind2sub(y, x)", _passed_to("sub2ind ind2sub", (1, 2))),
    TagRule("knots", Tag.SORTED, "interp1(x, y, 0)", _passed_to("interp1 spline pchip lookup")),
    TagRule("bin edges", Tag.SORTED, "histc(y, x)", _passed_to("histc", (1,))),
    TagRule(
        "tested for NaN",
        Tag.NAN,
        "isnan(x)",
        _passed_to("isnan nanmax nanmin nanmean nansum isfinite"),
    ),
    TagRule(
        "NaN omitted",
        Tag.NAN,
        "sum(x, 'omitnan')",
        lambda call: call.flows[0].same if "omitnan" in call.texts else NONE,
    ),
    TagRule("tested for Inf", Tag.INF, "isinf(x)", _passed_to("isinf isfinite")),
    TagRule("complex parts", Tag.COMPLEX, "imag(x)", _passed_to("real imag conj angle arg")),
    TagRule("matrix root", Tag.SPD, "chol(x)", _passed_to("chol sqrtm logm")),
    TagRule("determinant", Tag.DETERMINANT, "det(x)", _passed_to("det")),
    TagRule("tested for symmetry", Tag.SYMMETRIC, "issymmetric(x)", _passed_to("issymmetric")),
    TagRule(
        "sparse function", Tag.SPARSE, "spones(x)", _passed_to("issparse nonzeros spfun spones")
    ),
    TagRule("exclusive or", Tag.LOGICAL, "xor(x, y)", _passed_to("xor", (0, 1))),
    TagRule("converted", Tag.CONVERTED_TO_DOUBLE, "double(x)", _passed_to("double")),
    TagRule("log or root", Tag.UNDER_LOG_OR_ROOT, "log(1 + x)", _going_into("log log2 log10 sqrt")),
    TagRule("inverse", Tag.INVERTED, "inv(x' * x)", _going_into("inv polyfit linsolve")),
    TagRule("spread or slope", Tag.NEEDS_TWO, "std(x)", _going_into(_OF_SPREAD)),
    TagRule("exponential", Tag.STEEP, "exp(-x)", _going_into(_STEEP)),
    TagRule("floor", Tag.LOWER_LIMIT, "max(y, x)", _either_operand_of("max")),
    TagRule("ceiling", Tag.UPPER_LIMIT, "min(y, x)", _either_operand_of("min")),
    TagRule("size of a result", Tag.COUNT, "zeros(x + 1, 1)", lambda call: _sizes(call).exact),
    TagRule("part of a size", Tag.SETS_A_SIZE, "zeros(ceil(x))", lambda call: _sizes(call).value),
    TagRule(
        "tested for a handle",
        Tag.HANDLE,
        "isa(x, 'function_handle')",
        lambda c: c.flows[0].same if c.name == "isa" and "function_handle" in c.texts else NONE,
    ),
    TagRule("remainder by a whole number", Tag.INTEGER, "mod(x, 2)", _dividend_of_whole_number),
    TagRule("remainder", Tag.IN_REMAINDER, "mod(x, y)", _operands_of_varying_remainder),
    TagRule(
        "modulus",
        Tag.POSITIVE,
        "mod(y, x)",
        lambda call: call.flows[1].same if call.is_remainder else NONE,
    ),
    TagRule("compared with a word", Tag.OPEN_CHOICE, "strcmp(x, 'up')", _compared_with_text),
    TagRule("field tested for", Tag.OPTIONAL_FIELD, "isfield(x, 'tol')", _tested_fields),
]
