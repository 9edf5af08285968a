"""A constructor and methods as one function, for inference to read and probe.

Its arguments are all of theirs, and its body all of theirs with properties as variables. So a
method's argument is tied to the size of one of the constructor's by way of a property.
"""

import ast
import contextlib
import inspect
import itertools
import re
import tempfile
import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from pyml.parity.core.depth import is_too_deep
from pyml.parity.core.errors import ParityError
from pyml.parity.core.matlab.classes import Classdef
from pyml.parity.core.matlab.lexer import Source
from pyml.parity.core.model import Pair
from pyml.parity.core.values import Construction, Invocation
from pyml.parity.inputs.infer import infer_pair
from pyml.parity.inputs.methods.callees import Callee
from pyml.parity.sides.octave.process import shared_folder
from pyml.parity.sides.port import Loaded
from pyml.parity.sides.port.playing import PortPlayer
from pyml.parity.sides.reference import LiveReference

HEADER = re.compile(r"\A\s*function\b[^\n;(]*(\([^)]*\))?")
_ARGUMENTS = re.compile(r"(?ms)^\s*arguments\b.*?^\s*end\b")
PROBE = "pyml_methods"
_UNUSED = "pyml_unused"
_WORDS = "in {'a','b','B','ab'}"
_DEEPEST = 2


def joint_spec(
    constructor: Callee,
    group: Sequence[Callee],
    everyone: Sequence[Callee],
    original: LiveReference,
    loaded: Loaded,
) -> str:
    described = loaded.classdef
    assert described
    names = [name for callee in (constructor, *group) for name in callee.drawn]
    # The first argument of a function is taken to be its data, which is not so of a class's.
    names.insert(0, _UNUSED)
    header = f"function results = {PROBE}({', '.join(names)})\n"
    make = f"{described.name}({', '.join(constructor.drawn)})"
    steps = [
        ", ".join(
            [f"'{c.method.name}'", *(make if o in c.objects else n for o, n in c.names.items())]
        )
        for c in group
    ]
    calls = ", ".join(f"{{{step}}}" for step in steps)
    live = f"results = pyml_each_method({make}, {original.method_table}, {{{calls}}});\nend\n"
    comments = re.findall(r"(?m)^\s*%.*\n", original.target.source.text)
    # The methods that take nothing still tell what the properties are used for.
    read = [constructor, *group, *(c for c in everyone if not c.names and c not in group)]
    defaults = [
        f"{name}_ = {p.default};\n" for name, p in described.properties.items() if p.default
    ]
    checks = [line for callee in (constructor, *group) for line in _declarations(callee)]
    block = ["arguments\n", *checks, "end\n"] if checks else []
    if checks:
        block[1:-1] = [next((c for c in checks if re.match(rf"{n}\b", c)), f"{n}\n") for n in names]
    text = "".join(
        [header, *comments, *block, *defaults, *(_body(c, described) for c in read), "end\n"]
    )
    with probing(text, header + live, original) as probed:
        pair = Pair("", "", "", arguments=tuple(_lookups(group, described)))
        try:
            inferred = infer_pair(pair, probed, _ported(constructor, group, names, loaded))
        except ParityError as problem:
            raise ParityError(re.sub(rf"{_UNUSED}[^;]*(; )?", "", str(problem))) from None
    # A sequence has no use for single cases, and an object stays comparable beside an Inf or NaN.
    return inferred.wider or inferred.spec


@contextlib.contextmanager
def probing(read: str, run: str, original: LiveReference) -> Iterator[LiveReference]:
    """An original of which inference reads one text, while Octave runs another."""
    with tempfile.TemporaryDirectory(prefix="pyml-", dir=shared_folder()) as folder:
        file = Path(folder).resolve() / f"{PROBE}.m"
        file.write_text(run)
        own = original.target
        extra = Source(f"{own.extra.text}\n{own.code}")
        folders = file.parent, *own.folders
        target = replace(
            own, code=PROBE, file=file, source=Source(read), folders=folders, extra=extra
        )
        with contextlib.closing(original.sibling(target)) as probed:
            probed.open()
            yield probed


def _declarations(callee: Callee) -> Iterator[str]:
    """The lines of its arguments block, without their defaults."""
    for block in _ARGUMENTS.findall(callee.method.source.code):
        for own, rest in re.findall(r"(?m)^\s*(\w+)((?:[ \t({][^=\n]*)?)(?:=.*)?$", block):
            if own in callee.names and own not in callee.objects:
                yield f"{callee.names[own]}{rest}\n"


def _lookups(group: Sequence[Callee], described: Classdef) -> Iterator[tuple[str, str]]:
    """The arguments by which something is found in a property, and their statements.

    Keys are few, so that calls meet the same ones. A probe puts one item in a list that grows.
    """
    sources = [described.constructor, *(method.source for method in described.methods.values())]
    code = "\n".join(source.code for source in sources)
    code += "".join(f"\n.{name} = {own.default}" for name, own in described.properties.items())
    maps = dict(re.findall(r"\.(\w+)\s*=\s*containers\.Map([^;\n]*)", code))
    grown = re.findall(r"\.(\w+)(?:[({]\s*end\s*\+\s*1|\s*=\s*\[[^]\n]*\.\1\b)", code)
    for callee in group:
        body, ported = _body(callee, described), "\n".join(_ported_body(callee))
        for own, name in itertools.product(callee.drawn, described.properties):
            if name in maps and re.search(rf"\b{name}_\s*(,|\(|\.\w+\()\s*{own}\s*\)", body):
                is_numeric = re.search(r"KeyType.\s*,\s*.(double|single|u?int)", maps[name])
                yield own, "integer in 1..4" if is_numeric else _WORDS
            elif re.search(rf"\bstrcmpi?\(\s*({name}_[^,]*,\s*{own}\b|{own},\s*{name}_)", body):
                yield own, _WORDS
            elif name in grown and re.search(rf"\b{name}_[({{]\s*{own}\s*[,)}}]", body):
                yield own, "integer in 1..1" if f"p_{own} - 1" in ported else "index in 1..1"


def _body(callee: Callee, described: Classdef, depth: int = 0) -> str:
    """With properties as plain variables, every argument passed, and the methods that it calls."""
    method = callee.method
    code = re.sub(r"\bend\w*\s*\Z", "", HEADER.sub("", method.source.code))
    code = _ARGUMENTS.sub("", code)
    itself = method.source.parameters[:1] if not method.is_static else []
    copied = [] if method.name else method.parameters  # a constructor may take one of its kind
    copied = [name for name in copied if re.search(rf"isa\(\s*{name}\b", code)]
    holders = "|".join([*itself, *callee.objects, *copied, *method.source.returns]) or "obj"
    if described.properties:
        code = re.sub(rf"\b(?:{holders})\.({'|'.join(described.properties)})\b", r"\1_", code)
    code = re.sub(r"\b\w+@[\w.]+", "pyml_inherited", code)
    renamed = {"nargin": "Inf", **callee.names}
    # A method may be named like a function of Octave's, whose habits it does not share.
    plain_code = re.sub(rf"\b(?:{holders})\.(\w+)\(", r"pyml_\1(", code)
    bodies = [re.sub(r"(?<![\w.])\w+", lambda word: renamed.get(word[0], word[0]), plain_code)]
    calls = rf"\b(?:(?:{holders})\.(\w+)\(|(\w+)\((?:{holders})\s*,)([^()]*)\)"
    for dotted, plain, listed in re.findall(calls, code) if depth < _DEEPEST else ():
        if inner := described.methods.get(dotted or plain):
            given = zip(inner.parameters, map(str.strip, listed.split(",")), strict=False)
            if names := {own: callee.names[name] for own, name in given if name in callee.names}:
                called = callee._replace(method=inner, names=names, objects=frozenset())
                bodies.append(_body(called, described, depth + 1))
    return "\n".join(bodies) + "\n"


def _ported(
    constructor: Callee, group: Sequence[Callee], names: Sequence[str], loaded: Loaded
) -> Loaded:
    """The port of that one function."""
    assert loaded.classdef
    class_name = loaded.classdef.name

    def probe(*arguments: Any) -> None:
        given = dict(zip(names, arguments, strict=False))
        own = tuple(given[name] for name in constructor.drawn)
        other = Construction((class_name, *[""] * len(own)), own)
        calls = [
            Invocation(
                (callee.method.name, *[""] * len(callee.names)),
                tuple(given.get(name, other) for name in callee.names.values()),
            )
            for callee in group
        ]
        PortPlayer(loaded.function, loaded, None).each_once(own, calls)

    hints = {
        name: int if type(parameter.default) is int else parameter.annotation
        for callee in (constructor, *group)
        for name, parameter in zip(callee.names.values(), callee.parameters, strict=False)
    }
    kind, empty = inspect.Parameter.POSITIONAL_ONLY, inspect.Parameter.empty
    listed = [inspect.Parameter(f"p_{n}", kind, annotation=hints.get(n, empty)) for n in names]
    signature = inspect.Signature(listed)
    lines = [line for callee in (constructor, *group) for line in _ported_body(callee)]
    stand_in = replace(loaded, function=probe, label=PROBE, classdef=None)
    body = textwrap.indent("\n".join(lines) or "pass", "    ")
    vars(stand_in).update(signature=signature, source=f"def probe():\n{body}\n")
    return stand_in


def _ported_body(callee: Callee) -> Iterator[str]:
    try:
        (function,) = ast.parse(textwrap.dedent(inspect.getsource(callee.ported))).body
    except (OSError, TypeError, SyntaxError, ValueError):
        return
    parameters = (parameter.name for parameter in callee.parameters)
    renamed = dict(zip(parameters, callee.names.values(), strict=False))
    for node in ast.walk(function):
        if isinstance(node, ast.Name) and node.id in renamed:
            node.id = f"p_{renamed[node.id]}"
    for statement in getattr(function, "body", ()):
        if not is_too_deep(statement, ast.iter_child_nodes):  # the port's clues are only hints
            yield re.sub(r"\bself\.(\w+)", r"self_\1", ast.unparse(statement))
