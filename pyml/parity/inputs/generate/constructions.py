"""Reading an argument such as `let p = Point(x, y)` as a call that each side makes for itself."""

import itertools
import re
from collections.abc import Callable, Collection, Iterator, Sequence
from typing import NamedTuple

from pyml.parity.core.model import Form
from pyml.parity.core.spec import Derivation
from pyml.parity.core.spec.syntax import statements
from pyml.parity.core.values import Construction, Value

_CALL = re.compile(r"([A-Za-z][\w.]*)\s*(?:\((.*)\))?", re.DOTALL | re.ASCII)


class Recipe(NamedTuple):
    """A constructor's call, whose arguments are yet to be evaluated."""

    name: str  # a class, or a static method of one
    parts: Sequence["Recipe | str"]  # its arguments: other objects, or Octave's expressions

    def expressions(self) -> Iterator[str]:
        """Yields the expressions that Octave must evaluate, those of inner objects included."""
        for part in self.parts:
            yield from [part] if isinstance(part, str) else part.expressions()

    def value(self, values: Iterator[Value]) -> Construction:
        """Returns the call with its arguments, given the values of `expressions()`."""
        given = [next(values) if isinstance(p, str) else p.value(values) for p in self.parts]
        return Construction((self.name, *[""] * len(given)), tuple(given))

    def form(self, form_of: Callable[[str], Form]) -> Form:
        """Returns how the port gets the object, given the form of each expression."""
        own = (form_of(p) if isinstance(p, str) else p.form(form_of) for p in self.parts)
        return Form("object", parts=((self.name, Form(parts=tuple(("", f) for f in own))),))


def recipe(code: str, derivations: Sequence[Derivation], classes: Collection[str]) -> Recipe | None:
    """Returns how an expression makes an object; None if it is not a constructor's call.

    A name is followed to the `let` that last set it.
    """
    for place in reversed(range(len(derivations))):
        name = derivations[place].name
        if name.partition(".")[0] == code:
            whole = name == code
            return recipe(derivations[place].code, derivations[:place], classes) if whole else None
    call = _CALL.fullmatch(code)
    if not call or not (call[1] in classes or call[1].rpartition(".")[0] in classes):
        return None
    if call[2] and not _is_balanced(call[2]):
        return None
    written = [part.text for part in statements(call[2] or "", "inputs", ",")]
    return Recipe(call[1], [recipe(part, derivations, classes) or part for part in written])


def _is_balanced(inner: str) -> bool:
    """Returns whether the text between the first and last bracket never closes the first.

    That tells one call from `A(1) + A(2)`.
    """
    depths = itertools.accumulate({"(": 1, ")": -1}.get(sign, 0) for sign in inner)
    return min(depths) >= 0
