"""What a port has to itself while it runs: its modules, its settings and its files."""

import contextlib
import shutil
import sys
import sysconfig
import tempfile
import weakref
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from types import ModuleType
from typing import Any, ClassVar

from pyml.parity.sides import confinement, programs
from pyml.parity.sides.folder import Usage, watching
from pyml.parity.sides.port.files.folder import PortFolder
from pyml.parity.sides.port.files.stand_ins import redirected
from pyml.parity.sides.port.modules import OwnModules, importing
from pyml.parity.sides.port.ownership import is_users
from pyml.parity.sides.port.settings import LIBRARIES, OwnSettings


class Surroundings:
    """A port that is given as a function has no `own` modules: it lives among the caller's."""

    # Those that ports have used in this process, and whose settings or code cannot be put back.
    other_libraries: ClassVar[set[str]] = set()

    def __init__(
        self, folders: Sequence[Path], own: OwnModules | None = None, scope: Any = None
    ) -> None:
        with watching(None):
            root = Path(tempfile.mkdtemp(prefix="pyml-port-")).resolve()
            places = [folder.resolve() for folder in folders]
            self.folder = PortFolder(root, places, Usage(), confinement.is_confined())
        weakref.finalize(self, _remove, root)
        self._own, self._scope, self._settings = own, scope or {}, OwnSettings()
        self._libraries: set[str] = set()
        self._complaints: set[str] = set()

    @property
    def modules(self) -> dict[str, ModuleType]:
        return self._own.modules if self._own else {}

    @property
    def package(self) -> str:
        """The installed package that is the port's own, if any."""
        return self._own.package if self._own else ""

    @contextlib.contextmanager
    def visible(self) -> Iterator[None]:
        """For use inside `guarded`."""

        def after_import(name: str) -> None:
            note_settings()
            self._libraries.add(name)

        try:
            with (
                self._own.visible() if self._own else contextlib.nullcontext(),
                self._settings.applied() as note_settings,
                redirected(self.folder, self._scope) as stand_in,
                importing(after_import, stand_in, self._own),
            ):
                yield
        finally:
            shared = self._libraries - self.modules.keys() - LIBRARIES
            code = self.folder.usage.code
            compiled = {file.name for file in code if file.suffix not in (".py", ".ipynb")}
            self.other_libraries.update(shared - sys.stdlib_module_names, compiled)

    def supply(self, errors: Iterable[str]) -> bool:
        """Returns whether a port that raised these errors was given files that it may have missed.

        Compiled code reads past the stand-ins, and finds only what is really in the private folder.
        """
        new = list(dict.fromkeys(error for error in errors if error not in self._complaints))[:20]
        self._complaints.update(new)
        folder = self.folder
        made = [programs.copy_named(folder, error, folder.home) for error in new]
        return bool(new) and (programs.copy_nearest(folder, folder.home) or any(made))

    def usage(self) -> Usage:
        self.folder.note_usage()
        usage = self.folder.usage
        scopes = [self._scope, *map(vars, self.modules.values())]
        usage.code |= {Path(scope["__file__"]) for scope in scopes if scope.get("__file__")}
        for paths in (usage.read, usage.missing, usage.listed, usage.unwatched):
            paths -= {path for path in paths if not is_users(str(path))}
        return usage.without([self.folder.root, Path(sysconfig.get_path("stdlib"))])


def _remove(root: Path) -> None:
    with watching(None):  # this may run at any time, also inside another port
        shutil.rmtree(root, ignore_errors=True)
