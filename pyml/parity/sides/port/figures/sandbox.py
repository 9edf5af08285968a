"""Runs a port's plotting with no screen and no files, and keeps the figures that it makes."""

import dataclasses
import functools
import io
import os
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from typing import Any

import matplotlib as mpl
import matplotlib.pyplot as plt
import numpy as np
from matplotlib._pylab_helpers import Gcf
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backend_bases import FigureManagerBase
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.legend import Legend
from mpl_toolkits.mplot3d import Axes3D

from pyml.parity.core.drawing import Drawing
from pyml.parity.sides.port.figures.items import SOURCE
from pyml.parity.sides.port.figures.read import read_figures

# Their artists keep only what is rendered, often thinned out, and not the grid they were given.
GRID_METHODS = (
    (Axes3D, "plot_surface"),
    (Axes3D, "plot_wireframe"),
    (Axes, "contour"),
    (Axes, "contourf"),
    (Axes, "pcolor"),
    (Axes, "pcolormesh"),
)
_savefig, _tight_layout = Figure.savefig, Figure.tight_layout
_figure_init, _legend_init = Figure.__init__, Legend.__init__


def _nothing(*args: Any, **kwargs: Any) -> None:
    pass


class _Manager(FigureManagerBase):
    show = _nothing


class _Canvas(FigureCanvasAgg):
    draw_idle = start_event_loop = _nothing


class _Backend:
    """What pyplot asks of a backend."""

    FigureCanvas = _Canvas
    draw_if_interactive = staticmethod(_nothing)

    @staticmethod
    def new_figure_manager(num: int, *args: Any, FigureClass: Any = Figure, **kwargs: Any) -> Any:
        return _Backend.new_figure_manager_given_figure(num, FigureClass(*args, **kwargs))

    @staticmethod
    def new_figure_manager_given_figure(num: int, figure: Figure) -> _Manager:
        return _Manager(_Canvas(figure), num)

    @staticmethod
    def show(*, block: bool | None = None) -> None:
        """On a screen this waits until the windows are closed, so later plots start afresh."""
        if block or (block is None and not mpl.is_interactive()):
            Gcf.figs.clear()


def _noting_arguments(method: Callable[..., Any]) -> Callable[..., Any]:
    @functools.wraps(method)
    def noting(axes: Axes, *args: Any, **kwargs: Any) -> Any:
        artist = method(axes, *args, **kwargs)
        given = [kwargs[name] for name in "XYZ" if name in kwargs]
        arrays = [np.ma.array(array, copy=True) for array in (*args, *given)]
        setattr(artist, SOURCE, (method.__name__, arrays, kwargs))
        return artist

    return noting


def _noting_handles(legend: Legend, parent: Any, handles: Any, labels: Any, **kwargs: Any) -> None:
    handles = list(handles)
    _legend_init(legend, parent, handles, labels, **kwargs)
    setattr(legend, SOURCE, handles[::-1] if kwargs.get("reverse") else handles)


def _save_to_memory_only(figure: Figure, fname: Any, **kwargs: Any) -> None:
    if not isinstance(fname, str | os.PathLike):
        _savefig(figure, fname, **kwargs)


REPLACEMENTS: tuple[tuple[Any, str, Any], ...] = (
    (plt, "_backend_mod", _Backend),
    (plt, "switch_backend", _nothing),
    (plt, "install_repl_displayhook", _nothing),
    (plt, "uninstall_repl_displayhook", _nothing),
    (plt, "pause", _nothing),
    (Figure, "savefig", _save_to_memory_only),
    (Legend, "__init__", _noting_handles),
    *((owner, name, _noting_arguments(getattr(owner, name))) for owner, name in GRID_METHODS),
)


class DrawnFigures:
    """The figures of one call."""

    def __init__(self) -> None:
        self.made: list[Figure] = []
        self.to_tighten: list[Figure] = []

    def figures(self, returned: Any = None) -> list[Figure]:
        """By number, as Octave's are; in the order made if one was closed and its number reused."""
        figures = list(dict.fromkeys([*self.made, *_figures_in(returned)]))
        numbered = {getattr(figure, "number", None): figure for figure in figures}
        if len(numbered) == len(figures) and None not in numbered:
            figures.sort(key=lambda figure: figure.number)
        return figures

    def drawing(self, returned: Any = None) -> Drawing:
        return read_figures(self.figures(returned))

    def pictures(self, returned: Any = None) -> list[bytes]:
        """One PNG for each figure that has axes."""
        pictures = []
        for figure in self.figures(returned):
            if figure in self.to_tighten:
                _tight_layout(figure)
            if figure.axes:
                picture = io.BytesIO()
                _savefig(figure, picture, format="png", dpi=100)
                pictures.append(picture.getvalue())
        return pictures


def _figures_in(value: Any, depth: int = 3) -> Iterator[Figure]:
    if isinstance(value, Artist):
        parent = value.figure
        if parent is not None:
            yield parent.figure
        return
    if isinstance(value, Mapping):
        value = list(value.values())
    elif dataclasses.is_dataclass(value):
        value = [getattr(value, field.name) for field in dataclasses.fields(value)]
    elif isinstance(value, np.ndarray) and value.dtype == object:
        value = list(value.flat)
    if depth and isinstance(value, list | tuple):
        for part in value:
            yield from _figures_in(part, depth - 1)


@contextmanager
def sandbox() -> Iterator[DrawnFigures]:
    captured = DrawnFigures()

    def note_figure(figure: Figure, *args: Any, **kwargs: Any) -> None:
        _figure_init(figure, *args, **kwargs)
        captured.made.append(figure)

    def tighten_later(figure: Figure, **kwargs: Any) -> None:
        # Laying out costs more than the rest of a plot, and only a picture needs it.
        captured.to_tighten.append(figure)

    replacements = (
        *REPLACEMENTS,
        (Gcf, "figs", type(Gcf.figs)()),
        (Figure, "__init__", note_figure),
        (Figure, "tight_layout", tighten_later),
    )
    with ExitStack() as undo:
        for owner, name, replacement in replacements:
            undo.callback(setattr, owner, name, getattr(owner, name))
            setattr(owner, name, replacement)
        undo.callback(_store_settings, dict(dict.items(mpl.rcParams)))
        _store_settings({"backend": "agg", "interactive": False, "figure.max_open_warning": 0})
        yield captured


def _store_settings(settings: dict[Any, Any]) -> None:
    # As a plain dict: going through rcParams would pick a backend for the user, and is slow.
    dict.update(mpl.rcParams, settings)
