"""Rewriting a class so that its objects can be saved and restored without running its code.

`pyml_saved.m` and `pyml_restored.m` use what is added. A class that is left alone cannot be saved.
"""

import re
from collections.abc import Iterator

from tree_sitter import Node

from pyml.parity.core.matlab import parser, rewrite
from pyml.parity.core.matlab.lexer import Source
from pyml.parity.core.matlab.parser import Parsed
from pyml.parity.core.matlab.rewrite import Edit

_ACCESSOR = re.compile(r"function[^(]*?\b([gs]et)\.(\w+)\s*\(")
_IMMUTABLE = re.compile(r"""SetAccess\s*=\s*['"]?immutable['"]?""")
_OWN = (
    " methods (Hidden), function o = pyml_own_{}(o, name, value), "
    "if nargin > 2, o.(name) = value; else, o = o.(name); end; end; end; "
)


def restorable(parsed: Parsed) -> Iterator[Edit]:
    """Yields the edits for a classdef or for the constructor of an old-style class."""
    file = parsed.file
    is_classdef = b"classdef" in parsed.data
    is_constructor = file is not None and file.parent.name == f"@{file.stem}"
    if not (file and (is_classdef or is_constructor) and parsed.ok):
        return
    if is_classdef:
        for node in parser.descendants(parsed.root, "class_definition"):
            yield from _of_classdef(parsed, node, file.stem)
    # Skipping a constructor that ranks its class would change which methods are called.
    if is_constructor and not re.search(rb"(sup|inf)eriorto", parsed.data):
        for function in parser.parts(parsed.root, "function_definition")[:1]:
            for made in _header(function).returns[:1]:
                given = f"pyml_restoring('fields'){{1}}, '{file.stem}'"
                parents = "pyml_restoring('fields'){2:end}"
                yield _shortcut(parsed, function, f"{made} = class({given}, {parents}); ")


def _of_classdef(parsed: Parsed, node: Node, name: str) -> Iterator[Edit]:
    """Yields edits that skip the constructor and accessors, and a method to reach any property."""
    for block in parser.parts(node, "properties"):
        for attribute in parser.inside(block, "attributes"):
            # Octave 7 does not know the word, and the added method must set such a property.
            if _IMMUTABLE.fullmatch(parser.text(attribute)):
                yield rewrite.replace(parsed, attribute, "SetAccess = private")
    for block in parser.parts(node, "methods"):
        for function in parser.parts(block, "function_definition"):
            header = _header(function)
            if (accessor := _ACCESSOR.match(parser.text(function))) and header.parameters:
                own = f"{header.parameters[0]}.{accessor[2]}"
                if accessor[1] == "get":
                    code = "".join(f"{out} = {own}; " for out in header.returns)
                else:
                    code = f"{own} = {header.parameters[-1]}; "
                    code += "".join(f"{out} = {header.parameters[0]}; " for out in header.returns)
                if "~" not in code:
                    yield _shortcut(parsed, function, code)
            elif parser.text(function.child_by_field_name("name")) == name:
                yield _shortcut(parsed, function, "")
    for end in [child for child in node.children if child.type.startswith("end")][-1:]:
        yield rewrite.insert(parsed.span(end)[0], _OWN.format(name))


def _header(function: Node) -> Source:
    """Returns a function as source, which knows its parameters and what it returns."""
    return Source(re.sub(r"\b[gs]et\.", "", parser.text(function), count=1))


def _shortcut(parsed: Parsed, function: Node, code: str) -> Edit:
    """Returns the edit by which a function runs only this code while an object is restored."""
    return rewrite.at_entry(parsed, function, f"if pyml_restoring(), {code}return; end")
