"""How many of the most called MATLAB functions lead to a row of the guide that uses them.

    python benchmarks/guide_names.py PROJECT...

Each PROJECT is a folder of MATLAB code. A name counts if three of them call it.
"""

import collections
import re
import sys
from pathlib import Path

from pyml.parity.core.matlab.lexer import Source
from pyml.parity.guide import lookup
from pyml.parity.idioms.rows import STRING

MOST = 250
KEYWORDS = """if else elseif end for parfor while switch case otherwise break continue return
try catch function global persistent classdef properties methods"""
DECLARATION = re.compile(
    r"^\s*(?:function|global|persistent|catch|methods|properties)\b.*|@\(.*?\)", re.M
)
COMMAND = re.compile(
    r"((?:^|[,;])\s*(?:hold|axis|grid|box|close|clear|warning|import)) +[\w.-]+", re.M
)


def calls(project):
    files = list(project.rglob("*.m"))
    own = {file.stem for file in files if "@" not in str(file)} | set(KEYWORDS.split())
    for file in files:
        code = COMMAND.sub(r"\1", STRING.sub("''", Source.read(file).code[:200_000]))
        short = "\n".join(line[:200] for line in code.splitlines())
        variables = {
            *Source(short).assigned,
            *re.findall(r"\w+", " ".join(DECLARATION.findall(code))),
        }
        names = re.findall(r"(?<![\w.])[A-Za-z]\w+\b(?!\.\w)", short)
        yield from (name for name in names if name not in own and name not in variables)


def main():
    counts = [collections.Counter(calls(Path(folder))) for folder in sys.argv[1:]]
    ranked = [name for name, _ in sum(counts, collections.Counter()).most_common()]
    shared = [name for name in ranked if sum(name in count for count in counts) >= 3]
    missed = []
    for name in shared[:MOST]:
        rows = lookup.find(name)
        if not rows or name.lower() not in map(str.lower, rows[0].functions):
            missed.append(name + " (unproven)" * bool(lookup.advice(name)))
    total = min(len(shared), MOST)
    print(
        f"{total - len(missed)} of {total} lead with a row that uses them. Not: {', '.join(missed)}"
    )


if __name__ == "__main__":
    main()
