"""The cases that a user gives: argument tuples, or a .mat file of them."""

import numpy as np

from pyml.parity.core.errors import ParityError
from pyml.parity.core.model import Case, Pair
from pyml.parity.core.values import forms
from pyml.parity.inputs import feeds
from pyml.parity.inputs.generate.assemble import Assembler
from pyml.parity.sides.reference import LiveReference


def examples_of(pair: Pair, original: LiveReference, assembler: Assembler | None) -> list[Case]:
    """Returns the pair's examples as cases. `assembler` is that of its spec, if it has one."""
    if isinstance(pair.examples, str):
        return _in_file(pair, original, assembler)
    if all(isinstance(example, Case) for example in pair.examples):
        return [example for example in pair.examples if isinstance(example, Case)]
    if not all(isinstance(example, tuple | list) for example in pair.examples):
        raise ParityError("each example must be a tuple of arguments, such as (x,) or (X, y)")
    return list(map(assembler.example if assembler else feeds.case_of, pair.examples))


def _in_file(pair: Pair, original: LiveReference, assembler: Assembler | None) -> list[Case]:
    """Returns the cases in the pair's .mat file, which Octave reads.

    It holds a variable named like each argument, or a cell `cases` with a row for each case.
    """
    file = pair.folder / str(pair.examples)
    if not file.is_file():
        raise ParityError(f"there is no file {pair.examples}")
    variables = original.load(file)
    names = assembler.inputs.arguments if assembler else original.target.source.parameters
    table = variables.get("cases") if isinstance(variables, dict) else None
    if isinstance(table, np.ndarray) and table.dtype == object and table.ndim == 2 and table.size:
        rows = [tuple(row) for row in table]
    elif isinstance(variables, dict) and names and variables.keys() >= set(names):
        rows = [tuple(variables[name] for name in names)]
    else:
        raise ParityError(
            f"{pair.examples} must hold a cell 'cases' with a row for each case and a column for "
            f"each argument, or one variable for each argument ({', '.join(names) or 'unnamed'})"
        )
    declared = [assembler.declared_form(name) if assembler else None for name in names]
    layouts = [forms.layout_of(column) for column in zip(*rows, strict=True)]
    if assembler:
        layouts = [form or seen for form, seen in zip(declared, layouts, strict=False)]
    cases = [Case(row, tuple(layouts)) for row in rows]
    return list(map(assembler.padded, cases)) if assembler else cases
