"""An inputs spec, read and checked."""

import re
from dataclasses import replace

from pyml.parity.core.spec import repeats
from pyml.parity.core.spec.checks import (
    check_extent,
    check_name,
    in_order,
    resolve_sizes,
    size_of,
    variable_of,
)
from pyml.parity.core.spec.declared import Derivation, Inputs, Size, Variable
from pyml.parity.core.spec.expression import constant
from pyml.parity.core.spec.syntax import (
    Declaration,
    Statement,
    declaration,
    statements,
)

_KEYWORD = re.compile(r"(size|let|where)\s+(?!in\b)|(where)(?=\()")
_SOMETIMES = re.compile(r"(optional|option)\s+(?!in\b)")
_CALL = re.compile(r"call\s+(?!in\b)([A-Za-z][\w.]*)\s*(?:\((.*)\))?", re.DOTALL | re.ASCII)
_BOUNDS = re.compile(r"\([^)]*\)|\bin\b[^;]*")
_OBJECT = re.compile(r"([A-Za-z]\w*)\s+object", re.ASCII)
_LET = re.compile(r"([A-Za-z_]\w*(?:\.[A-Za-z]\w*)*)\s*=(?!=)\s*(\S.*)", re.DOTALL | re.ASCII)


def parse_inputs(text: str) -> Inputs:
    return _SpecReader(text).inputs()


class _SpecReader:
    """Of a whole spec or, given the inputs of a class's constructor, of one of its calls."""

    def __init__(self, text: str, constructor: Inputs | None = None) -> None:
        self._text = text
        self._constructor = constructor
        self._variables: dict[str, Variable] = {}
        self._sizes: dict[str, Size] = {}
        self._derivations: list[Derivation] = []
        self._origins: dict[Variable | Size, Statement] = {}
        self._mentions: dict[str, Statement] = {}  # the first of each argument
        self._sometimes: dict[str, str] = {}  # "optional" or "option"
        self._items: dict[str, Declaration] = {}  # the variables in cells and struct arrays
        self._objects: list[str] = []
        self._calls: dict[str, str] = {}

    def inputs(self) -> Inputs:
        for statement in statements(self._text, "inputs"):
            self._read(statement)
        arguments = tuple(name for name in self._mentions if name[0] != "_")
        self._check_order(arguments)
        code = " ".join([*(d.code for d in self._derivations), *self._calls.values()])
        used = {*re.findall(r"\w+", code), repeats.CALLS}
        outer = [size.name for size in self._constructor.sizes] if self._constructor else []
        # A whole number that bounds something in a call is a size, as it would be outside one.
        for name in re.findall(
            r"\w+", " ".join(re.findall(_BOUNDS, " ; ".join(self._calls.values())))
        ):
            counter = self._variables.get(name)
            if counter and not counter.shape and counter.words == {"integer"}:
                outer.append(name)
        resolve_sizes(self._variables, self._sizes, used, outer, self._origins)
        variables, sizes = tuple(self._variables.values()), in_order(self._sizes, self._origins)
        inputs = Inputs(self._text, variables, sizes, tuple(self._derivations), arguments)
        check_extent(inputs, self._origins)
        inputs = self._grouped(inputs)
        for name in self._objects if self._constructor else ():
            assert self._constructor
            inputs = repeats.with_group(
                inputs, "object", name, (constant(1),), self._constructor, set()
            )
        optional, options = (
            [name for name, own in self._sometimes.items() if own == word]
            for word in ("optional", "option")
        )
        inputs = repeats.with_omissions(inputs, optional, options)
        if not self._calls:
            return inputs
        methods = {name: _SpecReader(text, inputs).inputs() for name, text in self._calls.items()}
        return repeats.with_calls(inputs, methods)

    def _read(self, statement: Statement) -> None:
        if not self._constructor and (call := _CALL.fullmatch(statement.text)):
            if call[1] in self._calls:
                statement.fail(f"'{call[1]}' is already declared.", call[1])
            self._calls[call[1]] = "; ".join(
                part.text for part in statements(call[2] or "", "inputs", ",;\n")
            )
            return
        sometimes = _SOMETIMES.match(statement.text)
        start = sometimes.end() if sometimes else 0
        found = _KEYWORD.match(statement.text, start)
        if sometimes and found and found[1] != "let":
            statement.fail(f"only an argument can be '{sometimes[1]}'.")
        if found is None:
            name = self._declare(statement, start)
        elif found[1] == "let":
            let = _LET.fullmatch(statement.text, found.end())
            if let is None:
                statement.fail("write 'let name = expression'.", found.end())
            self._derivations.append(Derivation(name := let[1], let[2]))
        elif found[1] == "size":
            size = size_of(statement, found.end())
            if size.name in self._sizes:
                statement.fail(f"size '{size.name}' is bounded twice.", size.name)
            self._sizes[size.name], self._origins[size] = size, statement
            return
        else:
            self._derivations.append(Derivation("", statement.text[found.end() :]))
            return
        self._mentions.setdefault(name.partition(".")[0], statement)
        if sometimes:
            if name[0] == "_" or ("." in name and sometimes[1] == "option"):
                statement.fail(f"'{name}' is not an argument.", start)
            self._sometimes[name] = sometimes[1]

    def _declare(self, statement: Statement, start: int) -> str:
        if start and statement.text[start:] in self._mentions:  # `optional opts`, after its fields
            return statement.text[start:]
        if self._constructor and (other := _OBJECT.fullmatch(statement.text, start)):
            self._objects.append(other[1])
            return other[1]
        written = declaration(statement, start)
        variable = variable_of(written, statement)
        taken = [*self._variables, *(derivation.name for derivation in self._derivations)]
        check_name(variable.name, taken, statement)
        for name in taken:
            kin = self._items.get(name)
            holder = written.name if written.outer else kin and kin.name
            is_kin = name.startswith(f"{holder}.") and variable.name.startswith(f"{holder}.")
            if is_kin and not (kin and _container(kin) == _container(written)):
                statement.fail(f"write '{holder}' the same way for each of its fields.")
        if written.outer:
            self._items[variable.name] = written
        self._variables[variable.name], self._origins[variable] = variable, statement
        return str(written.name)

    def _check_order(self, arguments: tuple[str, ...]) -> None:
        kinds = [self._sometimes.get(name, "") for name in arguments]
        ranks = [("", "optional", "option").index(kind) for kind in kinds]
        for place in range(1, len(arguments)):
            if ranks[place] < ranks[place - 1]:
                self._mentions[arguments[place]].fail(
                    f"'{arguments[place]}' cannot follow '{kinds[place - 1]} "
                    f"{arguments[place - 1]}', which some cases leave out."
                )
        if self._calls and repeats.CALLS in self._mentions:
            self._mentions[repeats.CALLS].fail("this name is taken by the sequence of calls.")

    def _grouped(self, inputs: Inputs) -> Inputs:
        """With the variables of each cell or struct array made a group."""
        outside = tuple(v for v in inputs.variables if v.name not in self._items)
        counts = {name for v in inputs.variables for count in v.repeats for name in count.names}
        own = repeats.unbound_sizes(inputs) - repeats.extents_of(outside) - counts
        inputs = replace(inputs, variables=outside)
        for name, written in {str(item.name): item for item in self._items.values()}.items():
            variables = tuple(
                replace(self._variables[member], repeats=())
                for member, item in self._items.items()
                if item.name == name
            )
            item = Inputs("", variables, (), (), (name.partition(".")[0],))
            kind = "cell" if written.is_cell else "structs"
            inputs = repeats.with_group(inputs, kind, name, written.outer, item, own)
        return inputs


def _container(written: Declaration) -> tuple[object, ...]:
    return written.name, written.outer, written.is_cell
