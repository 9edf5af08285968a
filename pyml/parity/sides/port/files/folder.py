"""A port's own view of the files."""

import contextlib
import functools
import sys
from collections.abc import Iterator
from pathlib import Path

import platformdirs

from pyml.parity.core.errors import ParityError
from pyml.parity.sides.folder import WorkFolder, watching
from pyml.parity.sides.port.guard import Heartbeat
from pyml.parity.sides.port.ownership import is_users


class PortFolder(WorkFolder):
    refusal: ParityError | None = None  # kept here, as the port may catch what is raised in it
    keeps_state = False  # files then last for a whole batch
    batch: object = None

    def is_free(self, path: Path) -> bool:
        return super().is_free(path) or self._is_a_librarys_cache(path)

    def _is_a_librarys_cache(self, path: Path) -> bool:
        """Such as ~/.cache/matplotlib, which would be slow to fill again for each pair."""
        cache = _cache_folder()
        if cache not in path.parents or self._is_twin(path) or self._is_in_project(path):
            return False
        library = sys.modules.get(path.relative_to(cache).parts[0])
        file = getattr(library, "__file__", None)
        return bool(file and not is_users(file))

    @contextlib.contextmanager
    def attending(self, calls_ahead: int = 0) -> Iterator[None]:
        """For our own work on behalf of the port."""
        with watching(None):
            self.begin(self.batch if self.keeps_state else Heartbeat.beats[0] + calls_ahead)
            try:
                yield
            except ParityError as problem:
                self.refusal = problem
                raise PermissionError(str(problem)) from None


@functools.cache
def _cache_folder() -> Path:
    return platformdirs.user_cache_path()
