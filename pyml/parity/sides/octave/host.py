"""A small process that owns oct2py, and through it one Octave. Run as a script.

Importing oct2py starts an Octave, changes the environment, swallows Ctrl-C and deletes a file
in the current folder at exit, so it is kept out of the user's process. This one keeps Octave
serving requests, and leaves the file `failed` if it cannot. When its input ends, however the parent
ended, it kills Octave and removes the scratch folder.

Given the project's folder as its argument, it puts Octave under the kernel's guard.
"""

import contextlib
import functools
import os
import shutil
import sys
import threading
from pathlib import Path
from typing import Any, NoReturn

import psutil


def leave(scratch: Path) -> NoReturn:
    os.chdir(scratch.anchor)  # Windows keeps a folder that a process is in
    for _ in range(2):  # a start-up still under way may add a child
        while children := psutil.Process().children():
            for child in psutil.Process().children(recursive=True):
                with contextlib.suppress(psutil.Error):
                    child.kill()
            psutil.wait_procs(children, 0.2)
        shutil.rmtree(scratch, ignore_errors=True)
    os._exit(0)


def listen(parent: int, scratch: Path) -> None:
    os.read(parent, 1)
    leave(scratch)


def cap_memory() -> None:
    """An original that allocates or prints without end must fail before the machine does."""
    # Windows has no such limit, and macOS may refuse it.
    with contextlib.suppress(ImportError, OSError, ValueError):
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_DATA)
        half = psutil.virtual_memory().total // 2
        if soft == resource.RLIM_INFINITY or soft > half:
            resource.setrlimit(resource.RLIMIT_DATA, (half, hard))


def confine(scratch: Path, project: Path) -> None:
    sys.path.append(str(Path(__file__).parents[4]))  # pyml need not be installed
    from pyml.parity.sides import confinement

    confinement.confine([scratch], project)


def skip_octaverc() -> None:
    """Keeps the user's start-up file out of Octave, for which oct2py 5.8 has no setting."""
    from octave_kernel.kernel import OctaveEngine

    engine: Any = OctaveEngine
    engine.__init__ = functools.partialmethod(engine.__init__, load_octaverc=False)


def main() -> None:
    scratch = Path.cwd().parent
    # On Windows, a thread that waits on standard input blocks the loading of libraries.
    parent = os.dup(0)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    threading.Thread(target=listen, args=(parent, scratch), daemon=True).start()
    cap_memory()
    try:
        for project in sys.argv[1:]:  # after the listener has started, which must still tidy up
            confine(scratch, Path(project))
        skip_octaverc()
        # oct2py does without pandas, which is slow to import, and converts none of our values.
        sys.modules["pandas"] = None  # type: ignore[assignment]
        from oct2py import octave

        octave.restart = lambda: None  # the parent replaces a dead Octave, with its set-up
        while octave.feval("pyml_serve", plot_backend="inline", stream_handler=len):
            pass
    except BaseException as problem:
        print(f"{type(problem).__name__}: {problem}", file=sys.stderr, flush=True)
    with contextlib.suppress(OSError):
        (scratch / "failed").touch()
    threading.Event().wait()


if __name__ == "__main__":
    main()
