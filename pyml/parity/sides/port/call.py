"""How a case's arguments meet a port's parameters: by place, by keyword, or not at all."""

import inspect
from collections.abc import Iterable, Sequence
from typing import Any

from pyml.parity.core.errors import ParityError
from pyml.parity.core.model import Form
from pyml.parity.core.values import OMITTED, SEQUENCE
from pyml.parity.sides.conventions import Keywords
from pyml.parity.sides.port.loading import Loaded
from pyml.parity.sides.port.signatures import tensor_maker


def matching_name(name: str, known: Iterable[str]) -> str | None:
    """The same name, or else the only one that differs in no more than case and underscores."""
    alike = [other for other in known if _folded(other) == _folded(name)]
    return name if name in alike else alike[0] if len(alike) == 1 else None


def matched_names(names: Sequence[str], known: Sequence[str]) -> dict[str, str]:
    """Each name's match, if it has one. `X` and `x` cannot both have the same."""
    spare = [other for other in known if other not in names]
    loose = [name for name in names if name not in known]
    found = {name: name if name in known else matching_name(name, spare) for name in names}
    return {
        name: other
        for name, other in found.items()
        if other and (other == name or matching_name(other, loose) == name)
    }


def _folded(name: str) -> str:
    return name.replace("_", "").lower()


class Binding:
    def __init__(self, loaded: Loaded, names: Sequence[str]) -> None:
        self._signature, self._parameters = loaded.signature, loaded.parameters
        self._names = names
        self._takes_rng = "rng" in self._parameters and "rng" not in names
        self._forms: Sequence[Form] = ()
        parameters = self._signature.parameters.values() if self._signature else ()
        by_name = [p.name for p in parameters if p.kind is p.KEYWORD_ONLY]
        self._keyword_only = {
            place: name for place, own in enumerate(names) if (name := matching_name(own, by_name))
        }
        self._keywords = self._keyword_only
        self._tensor_makers = [(p.name, maker) for p in parameters if (maker := tensor_maker(p))]

    def check(self, forms: Sequence[Form] = ()) -> None:
        """That the port takes these arguments, all of them passed."""
        given, keywords = self.arranged([None] * len(self._names), forms, None)
        keywords.pop(SEQUENCE, None)
        try:
            if self._signature is not None:
                self._signature.bind(*given, **keywords)
        except TypeError as problem:
            names = f"{len(self._names)} ({', '.join(self._names)})" if self._names else "none"
            raise ParityError(
                f"the port takes ({', '.join(self._parameters)}), "
                f"but the inputs are {names}: {problem}"
            ) from None

    def tensors(self, forms: Sequence[Form]) -> dict[int, str]:
        """Returns, by place, the maker of each argument that the port declares to be a tensor."""
        if not self._tensor_makers:
            return {}
        given, keywords = self.arranged(range(len(forms)), forms, None)
        places = dict(zip(self._parameters, given, strict=False)) | keywords
        return {places[name]: maker for name, maker in self._tensor_makers if name in places}

    def arranged(
        self, arguments: Sequence[Any], forms: Sequence[Form], rng: Any
    ) -> tuple[list[Any], dict[str, Any]]:
        if forms is not self._forms:
            self._forms = forms
            self._keywords = {
                place: matching_name(form.keyword, self._parameters) or form.keyword.lower()
                for place, form in enumerate(forms)
                if form.keyword
            } | self._keyword_only
        keywords = {}
        if self._keywords:
            named = self._keywords.items()
            keywords = {name: arguments[at] for at, name in named if arguments[at] is not OMITTED}
            arguments = [value for at, value in enumerate(arguments) if at not in self._keywords]
        given = [value for value in arguments if value is not OMITTED]
        if Keywords in map(type, given):
            fields = (item for each in given if type(each) is Keywords for item in each.items())
            keywords |= {matching_name(n, self._parameters) or n: value for n, value in fields}
            given = [value for value in given if type(value) is not Keywords]
        if self._takes_rng and self._signature:
            place = self._parameters.index("rng")
            by_name = self._signature.parameters["rng"].kind is inspect.Parameter.KEYWORD_ONLY
            if by_name or place > len(given):
                keywords["rng"] = rng
            else:
                given.insert(place, rng)
        return given, keywords
