"""Which arguments to pass, from what the original and the port each take."""

import re
from dataclasses import dataclass

from pyml.parity.core.matlab import parser
from pyml.parity.inputs.infer.header import Header, Setting, mentioned
from pyml.parity.inputs.infer.port_usage import PortedFunction
from pyml.parity.sides.port import Loaded
from pyml.parity.sides.port.call import matching_name

_RESERVED = ("in", "size", "let", "where", "optional", "option")  # by the inputs language


@dataclass(frozen=True)
class Arguments:
    names: list[str]  # passed by place, as the spec will spell them
    options: list[Setting]
    ported: dict[str, str]  # for each parameter of the port, its name here
    required: int  # by the port
    lacking: list[str]  # what the original takes and the port does not


def of_script(header: Header, port: PortedFunction) -> Arguments:
    """Returns the variables to preset in a script, which are the port's first parameters.

    They reach as far as the last that has no default, or that the script reads and never assigns.
    """
    parameters = port.positional
    preset = header.source.words - header.source.assigned.keys()
    wanted = [n for n, p in enumerate(parameters, 1) if p.name in preset or p.default is p.empty]
    names = [p.name for p in parameters[: max(wanted, default=0)]]
    return Arguments(names, [], {name: name for name in names}, len(names), [])


def of_function(header: Header, loaded: Loaded, takes: int) -> Arguments:
    """Returns the arguments and options that both the original and the port take.

    `takes` is Octave's count of the original's, which is negative where that is not fixed.
    """
    port, own = PortedFunction.of(loaded), header.parameters
    by_name = [parameter.name for parameter in port.keywords]
    spare = [name for name in by_name if not _stands_for_one_of(name, own, port)]
    offered = header.options or (mentioned(header, spare) if header.has_rest else [])
    matches = {option.name: matching_name(option.name, spare) for option in offered}
    options = [option for option in offered if matches[option.name] or port.takes_any_keyword]
    parameters = [p for p in port.positional if p.name not in matches.values()]
    for name in own[len(parameters) :]:  # keyword-only in the port
        if (match := matching_name(name, by_name)) is None:
            break
        parameters += [p for p in port.keywords if p.name == match and p not in parameters]
    required = sum(p.default is p.empty for p in parameters)
    most = len(own) if offered else _most_by_place(header, len(parameters))
    if loaded.signature is None:  # as for a ufunc, which says in `nin` how many it takes
        count = required = most or getattr(loaded.function, "nin", 1)
    elif any(p.kind is p.VAR_POSITIONAL for p in port.parameters):
        count = max(most, required) or getattr(loaded.function, "nin", 1)
    else:
        count = max(min(most, len(parameters)), required)
    count = min(count, takes) if takes >= 0 else count
    names = _spec_names(count, own, [parameter.name for parameter in parameters])
    fixed = len(header.source.parameters) - header.has_rest
    lacking = [name for name in own[count:] if name != "~"]
    lacking += [f"varargin{{{n - fixed + 1}}}" for n in range(max(count, len(own)), most)]
    lacking += [option.name for option in offered if option not in options]
    ported = {p.name: name for p, name in zip(parameters, names, strict=False)}
    ported |= {match: name for name, match in matches.items() if match}
    return Arguments(names, options, ported, min(required, count), lacking)


def _most_by_place(header: Header, taken_by_port: int) -> int:
    """Returns how many arguments an original with no options takes.

    `varargin{2}` shows two beyond the fixed ones. With no such clue, the port's count is taken.
    """
    own = len(header.parameters)
    if places := re.findall(r"varargin\{(\d)\}", parser.text(header.function)):
        fixed = len(header.source.parameters) - header.has_rest
        return max(own, fixed + max(map(int, places)))
    return max(own, taken_by_port) if header.has_rest else own


def _spec_names(count: int, own: list[str], ported: list[str]) -> list[str]:
    """Returns a name for each argument: the original's, else the port's, else `arg1` and so on."""
    names: list[str] = []
    for place in range(count):
        spellings = [*own[place : place + 1], *ported[place : place + 1]]
        usable = [n for n in spellings if re.fullmatch(r"[A-Za-z]\w*", n, re.ASCII)]
        name = next((n for n in usable if n not in names), f"arg{place + 1}")
        names.append(f"{name}_" if name in _RESERVED else name)
    return names


def _stands_for_one_of(keyword: str, own: list[str], port: PortedFunction) -> bool:
    """Returns whether a parameter of the port matches one of the original's, by place or name."""
    by_place = [parameter.name for parameter in port.positional][: len(own)]
    return keyword in by_place or matching_name(keyword, own) is not None
