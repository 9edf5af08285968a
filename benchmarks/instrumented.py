"""Whether instrumented MATLAB code still parses in Octave, and still does what it did.

    python benchmarks/instrumented.py FOLDER...
    python benchmarks/instrumented.py MATPOWER --run "t_run_tests({'t_jacobian'}, 0)"
    python benchmarks/instrumented.py tests/corpus/parity.toml

For a .toml file, each original answers 50 of its inputs both ways. `--run` runs Octave code twice,
with the folder as it is and then instrumented.
"""

import argparse
import shutil
import subprocess
import tempfile
from pathlib import Path

from pyml.parity.core.config import read_pairs
from pyml.parity.core.matlab import parser, rewrite
from pyml.parity.core.matlab.branches import branches
from pyml.parity.core.model import Settings
from pyml.parity.core.target import resolve
from pyml.parity.core.values import fingerprint
from pyml.parity.engine import prepare
from pyml.parity.sides import octave
from pyml.parity.sides.octave.locate import find_octave
from pyml.parity.sides.port import load

GLUE = Path(octave.__file__).parent / "glue"
PARSE = """
warning('off', 'all');
for file = strsplit(fileread('files.txt'), "\\n")
  try
    __parse_file__(['instrumented/' file{1}]);
  catch
    try, __parse_file__(['plain/' file{1}]); disp(file{1}); end
  end
end
"""


def in_octave(code: str, folder: Path) -> str:
    command = [str(find_octave().executable), "--quiet", "--norc", "--eval", code]
    run = subprocess.run(command, cwd=folder, capture_output=True, errors="replace", check=False)
    return run.stdout + run.stderr[-500:] * bool(run.returncode)


def measure(folder: Path, code: str | None, scratch: Path) -> None:
    for name in ("plain", "instrumented"):
        shutil.copytree(folder, scratch / name, ignore=shutil.ignore_patterns(".git"))
    files, edited, count = sorted((scratch / "instrumented").rglob("*.m")), [], 0
    unparsed = 0
    for file in files:
        parsed = parser.parse_file(file.read_bytes(), file)
        unparsed += not parsed.ok
        sites, edits = branches(parsed).numbered(count) if parsed.ok else ([], [])
        if sites:
            count += len(sites)
            file.write_bytes(rewrite.apply(parsed.data, edits))
            edited.append(file.relative_to(scratch / "instrumented").as_posix())
    (scratch / "files.txt").write_text("\n".join(edited))
    broken = in_octave(PARSE, scratch).split()
    share = 1 - (unparsed + len(broken)) / len(files)
    print(f"{folder}: {share:.1%} of {len(files):,} files, with {count:,} sites.")
    print(f"  Not parsed: {unparsed}. Refused by Octave once instrumented: {broken or 'none'}.")
    for name in ("plain", "instrumented") if code else ():
        start = (
            f"addpath('{GLUE}', genpath('{scratch / name}')); pyml_branch({2 * count}, -2, Inf);"
        )
        print(f"--- {name}\n{in_octave(f'{start} {code}', scratch)}")


def compare_answers(config: Path) -> None:
    pairs, different = {pair.original: pair for pair in read_pairs(config)}, []
    for pair in pairs.values():
        loaded = load(pair.port, pair.folder, 30)
        with prepare.live(pair, resolve(pair), loaded, Settings(seed=1)) as ready:
            cases, request = ready.supply.feed.first[:50], ready.bench.request
            channel = ready.reference.instruments.branches()
            plain, traced = (
                [fingerprint((o.values, o.error)) for o in ready.reference.run(cases, asked)]
                for asked in (request, request.watching(channel))
            )
        if plain != traced or channel.unread:
            different.append(pair.original)
    print(f"{config}: {len(pairs)} originals. Different or not parsed: {different or 'none'}.")


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("folders", nargs="+", type=Path)
    options.add_argument("--run", metavar="CODE")
    given = options.parse_args()
    for folder in given.folders:
        if folder.suffix == ".toml":
            compare_answers(folder)
            continue
        with tempfile.TemporaryDirectory() as scratch:
            measure(folder, given.run, Path(scratch))


if __name__ == "__main__":
    main()
