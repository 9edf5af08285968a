"""Fetch a private Octave from conda-forge, without root.

A conda prefix has its own path written into its files, so it cannot be built aside and renamed.
It is built in place, under a lock, and counts as installed once it holds the mark written last.
"""

import asyncio
import os
import shutil
import subprocess
import sys
from collections.abc import Callable
from contextlib import AbstractContextManager
from pathlib import Path

from filelock import FileLock, Timeout

from pyml.parity.core.errors import ParityError
from pyml.parity.sides.octave.locate import (
    INSTALLED_MARK,
    PRIVATE_VERSION,
    Installation,
    conda_environment,
    installer,
    private_octave,
    private_prefix,
)

_FIRST_RUN_SECONDS = 120


def install_octave(report: Callable[[str], None]) -> Installation:
    """The private Octave, fetched first if need be. `report` is given a line for each step."""
    if octave := private_octave():
        return octave
    if sys.platform == "win32":
        raise ParityError(f"There is no private Octave for Windows. Run: {installer()}")
    prefix = private_prefix()
    try:
        prefix.parent.mkdir(parents=True, exist_ok=True)
        with _lock(prefix, report):
            # Whoever held the lock may have done the work.
            while (octave := private_octave()) is None:
                _build(prefix, report)
    except OSError as error:
        raise ParityError(
            f"Cannot install Octave in {prefix.parent}: {error}. "
            "Set PYML_HOME to a writable folder with 3 GB free."
        ) from error
    return octave


def _lock(prefix: Path, report: Callable[[str], None]) -> AbstractContextManager[object]:
    lock = FileLock(f"{prefix}.lock")
    try:
        return lock.acquire(blocking=False)
    except Timeout:
        report("Waiting for another `pyml octave install` to finish")
        return lock.acquire()


def _build(prefix: Path, report: Callable[[str], None]) -> None:
    # Kept after a failure, so that the next attempt fetches only what is missing.
    downloads = Path(f"{prefix}.downloads")
    if prefix.exists():
        (prefix / INSTALLED_MARK).unlink(missing_ok=True)
        shutil.rmtree(prefix)
    try:
        asyncio.run(_fetch(prefix, downloads, report))
        _try_out(prefix)
    except BaseException:
        shutil.rmtree(prefix, ignore_errors=True)
        raise
    (prefix / INSTALLED_MARK).touch()
    shutil.rmtree(downloads, ignore_errors=True)


async def _fetch(prefix: Path, downloads: Path, report: Callable[[str], None]) -> None:
    import rattler
    from rattler.exceptions import SolverError

    channel = os.environ.get("PYML_CONDA_CHANNEL") or "conda-forge"
    report(f"Looking up Octave {PRIVATE_VERSION}")
    try:
        packages = await rattler.solve(
            [channel],
            [f"octave {PRIVATE_VERSION}.*"],
            gateway=rattler.Gateway(cache_dir=downloads / "index"),
            virtual_packages=rattler.VirtualPackage.detect(),
        )
        megabytes = sum(package.size or 0 for package in packages) / 1e6
        report(f"Installing {len(packages)} packages ({megabytes:.0f} MB to download) in {prefix}")
        await rattler.install(packages, prefix, cache_dir=downloads / "pkgs", show_progress=False)
    except SolverError as error:
        raise ParityError(
            f"No build of Octave {PRIVATE_VERSION} fits this machine: {_one_line(str(error))}. "
            "Install Octave another way, and put it on PATH or name it in OCTAVE_EXECUTABLE."
        ) from error
    except Exception as error:  # rattler's errors have no base class of their own
        raise ParityError(
            f"Could not fetch Octave: {_one_line(str(error))}. Check the network (a mirror of "
            "conda-forge can be named in PYML_CONDA_CHANNEL) and the free disk space, then run "
            "`pyml octave install` again."
        ) from error


def _try_out(prefix: Path) -> None:
    """Call a function that is an .m file, so that a wrong load path shows as well as a crash."""
    failure = "Octave was fetched but does not run on this machine"
    try:
        subprocess.run(
            [prefix / "bin" / "octave-cli", "--norc", "--no-history", "--eval", "mean([1 2]);"],
            cwd=prefix,
            env=os.environ | conda_environment(prefix),
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="replace",
            timeout=_FIRST_RUN_SECONDS,
            check=True,
        )
    except subprocess.CalledProcessError as error:
        reason = _one_line(error.stderr) or f"exit status {error.returncode}"
        raise ParityError(f"{failure}: {reason}.") from error
    except (OSError, subprocess.TimeoutExpired) as error:
        raise ParityError(f"{failure}: {error}.") from error


def _one_line(message: str) -> str:
    return " ".join(message.split())[:400].rstrip(".")
