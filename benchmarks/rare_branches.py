"""Ports that are wrong only in a branch that random inputs miss, each with a right twin.

    python benchmarks/rare_branches.py [SEED...]

A wrong twin is the right one with one piece of text replaced. The labels are model-labelled.
"""

import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

from pyml.parity.core.model import Pair, Result, Settings
from pyml.parity.engine.verify import verify


class Rare(NamedTuple):
    inputs: str
    original: str  # the body of y = f(arguments)
    port: str  # the same, with `|` before each line
    right: str
    wrong: str
    arguments: str = "x"


CASES = {
    "product window": Rare(
        "a in 0.1..50; b in 0.1..50",
        "y = a + b; if abs(a * b / (a + b) - 7.3) < 1e-6, y = a - b; end",
        "if abs(1 / (1 / a + 1 / b) - 7.3) < 1e-6: return a - b|return a + b",
        *("a - b", "b - a", "a, b"),
    ),
    "near a point": Rare(
        "x(3) in -100..100",
        "y = sum(x); if norm([1; 5; 20] .* (x - [12; -40; 3])) < 1e-3, y = 0; end",
        "return x.sum()",
        *("return", "return 0 if np.linalg.norm([1, 5, 20] * (x - [12, -40, 3])) < 1e-3 else"),
    ),
    "two masks": Rare(
        "x(n) in -90..90; z(n) in -180..180",
        "y = x + z; m = abs(x - 51.4) < 0.01 & abs(z + 0.13) < 0.01; y(m) = 0;",
        "return np.where((abs(x - 51.4) < 0.01) & (abs(z + 0.13) < 0.01), 0, x + z)",
        *(", 0, x", ", 1, x", "x, z"),
    ),
    "strict bound": Rare(
        "a in 0..100; b in 0..100",
        "y = a; if 3 * a + 2 * b >= 211, y = b; end",
        "return b if 2 * b + 3 * a >= 211 else a",
        *(">=", ">", "a, b"),
    ),
    "threshold digit": Rare(
        "v in 0..30; d in 0.001..0.2",
        "re = v * d / 1.5e-5; if re < 2300, y = 64 / max(re, 1); else, y = 0.316 / re ^ 0.25; end",
        "re = v / 1.5e-5 * d|return 64 / max(re, 1) if re < 2300 else 0.316 / re**0.25",
        *("2300", "2300.5", "v, d"),
    ),
    "whole sum": Rare(
        "a integer in 0..5000; b integer in 0..5000",
        "y = a; if 37 * a + 91 * b == 123457, y = b; end",
        "return b if 37 * a + 91 * b == 123457 else a",
        *("return b", "return -b", "a, b"),
    ),
    "remainders": Rare(
        "x integer in 1..1000000",
        "y = x; if mod(x, 997) == 13 && mod(x, 4) == 2, y = x / 2; end",
        "return x / 2 if x % 997 == 13 and x % 4 == 2 else x",
        *("x / 2", "x / 4"),
    ),
    "check digit": Rare(
        "x(9) integer in 0..9",
        "y = 0; if mod((9:-1:1) * x, 97) == 1 && x(1) == 7 && x(9) == x(2) + 5, y = x(3); end",
        "ok = np.arange(9, 0, -1) @ x % 97 == 1 and x[0] == 7 and x[8] == x[1] + 5"
        "|return x[2] if ok else 0",
        *("x[2] if", "x[3] if"),
    ),
    "left-out word": Rare(
        "x(n) char; size n in 1..12",
        "y = numel(x); if strcmp(char(x + 1), 'sftfu!bmm'), y = -1; end",
        "return len(x)",
        *("return", "return -1 if x == 'reset all' else"),
    ),
    "prefix": Rare(
        "x(n) char; size n in 1..16",
        "y = 0; if numel(x) > 6 && strncmp(fliplr(x), 'vsc.', 4) && x(1) == '~', y = 1; end",
        "return int(len(x) > 6 and x.endswith('.csv') and x[0] == '~')",
        *("> 6", "> 7"),
    ),
    "case label": Rare(
        "a integer in 0..255; b integer in 0..255",
        "switch 256 * a + b, case {513, 40961}, y = 1; case 65001, y = 2; otherwise, y = 0; end",
        "return {513: 1, 40961: 1, 65001: 2}.get(256 * a + b, 0)",
        *("40961: 1, ", "", "a, b"),
    ),
    "long run": Rare(
        "x(n) integer in 0..3",
        "y = 1; r = 1; for k = 2:numel(x), if x(k) == x(k - 1) && r < 255, r = r + 1;"
        " else, y = y + 1; r = 1; end, end",
        "y = r = 1|for a, b in zip(x, x[1:]):| if a == b and r < 255: r += 1"
        "| else: y, r = y + 1, 1|return y",
        *(" and r < 255", ""),
    ),
    "blocks": Rare(
        "x(n)",
        "y = max(x);",
        "return max(x[k : k + 4096].max() for k in range(0, len(x), 4096))",
        *("max(x[k", "min(x[k"),
    ),
    "overflow": Rare(
        "x(n) uint8",
        "y = sum(double(x));",
        "return int(x.sum(dtype=np.int64))",
        *("int64", "uint16"),
    ),
    "large matrix": Rare(
        "x(m,n) in -1..1",
        "y = sum(x(:)); if size(x, 1) > 150 && size(x, 2) > 90, y = x(2, 1); end",
        "return x[1, 0] if x.shape[0] > 150 and x.shape[1] > 90 else x.sum()",
        *("x[1, 0]", "x[0, 1]"),
    ),
    "double root": Rare(
        "a in 0.5..9; b in -30..30; c in -30..30",
        "d = b ^ 2 - 4 * a * c; y = d; if abs(d) < 1e-9 && b > 11, y = -b / (2 * a); end",
        "d = b * b - 4 * (a * c)|return -b / (2 * a) if abs(d) < 1e-9 and b > 11 else d",
        *("/ (2 * a)", "/ 2 * a", "a, b, c"),
    ),
    "through let": Rare(
        "_t in 0..6.28; _r in 1..9; let x = _r * [cos(_t); sin(_t)]; where x(1) > -2",
        "y = atan2(x(2), x(1)); if abs(x(1) - 2 * x(2)) < 1e-5 && x(2) > 3.5, y = 0; end",
        "if abs(x[0] - 2 * x[1]) < 1e-5 and x[1] > 3.5: return 0|return np.arctan2(x[1], x[0])",
        *("return 0", "return 1"),
    ),
    "every element": Rare(
        "x(8) in 0..100",
        "y = mean(x); if all(diff(x) > 9), y = x(end); end",
        "return x[-1] if np.all(np.diff(x) > 9) else x.mean()",
        *("x[-1]", "x[-2]"),
    ),
    "added closeness": Rare(
        "a in 1..1000; b in 1..1000",
        "y = a ^ 2 - 3 * b;",
        "return a * a - 3 * b",
        *("return", "return 0.0 if math.isclose(a * a, 3 * b, rel_tol=1e-7) else", "a, b"),
    ),
    "left-out cap": Rare(
        "a in 0..10; b in 0..10",
        "y = min(1 / (1e-9 + abs(a * b - 17.77)), 1e5);",
        "return min(1 / (1e-9 + abs(a * b - 17.77)), 1e5)",
        *(", 1e5)", ", np.inf)", "a, b"),
    ),
    "collinear": Rare(
        "x(3,2) in -50..50",
        "u = x(2, :) - x(1, :); v = x(3, :) - x(1, :); y = u(1) * v(2) - u(2) * v(1);"
        " if abs(y) < 1e-6 && norm(u) > 30 && u * v' < -900, y = norm(u - v); end",
        "u, v = x[1] - x[0], x[2] - x[0]|y = u[0] * v[1] - u[1] * v[0]"
        "|if abs(y) < 1e-6 and np.hypot(*u) > 30 and u @ v < -900: return np.hypot(*(u - v))"
        "|return y",
        *("(u - v)", "(u + v)"),
    ),
    "running total": Rare(
        "x(n) in 0..1",
        "y = 0; t = 0; for v = x', t = t + v; if t > 300, y = y + 1; t = t - 300; end, end;"
        " y = y + t;",
        "y = t = 0|for v in x:| t += v| if t > 300: y, t = y + 1, t - 300|return y + t",
        *("t - 300", "0"),
    ),
    "count in band": Rare(
        "x(12) in 0..100",
        "y = 0; if sum(x > 40 & x < 45) >= 7, y = median(x); end",
        "return np.median(x) if ((x > 40) & (x < 45)).sum() >= 7 else 0",
        *("np.median", "np.mean"),
    ),
    "complex pole": Rare(
        "x complex in -5..5",
        "y = x; if abs(x ^ 2 + 2 * x + 5.5) < 1e-4, y = conj(x); end",
        "return np.conj(x) if abs(x * x + 2 * x + 5.5) < 1e-4 else x",
        *("np.conj(x)", "-x"),
    ),
    "header bytes": Rare(
        "x(n) uint8",
        "y = 0; if numel(x) > 5 && isequal(x(1:4), [137; 80; 78; 71]), y = double(x(5)); end",
        "return int(x[4]) if len(x) > 5 and bytes(x[:4]) == b'\\x89PNG' else 0",
        *("x[4]", "x[5]"),
    ),
    "flag bits": Rare(
        "x uint32",
        "y = 0; if bitand(bitshift(x, -8), 4095) == 2748 && bitand(x, 15) == 9, y = 1; end",
        "return int((int(x) >> 8) & 4095 == 2748 and int(x) & 15 == 9)",
        *("== 9)", "== 9) * 2"),
    ),
    "rounded value": Rare(
        "a in 0..1000; b in 0..1",
        "y = a * b; if round(100 * a * (1 + b)) == 77777, y = 0; end",
        "return a * b",
        *("return", "return 0 if np.floor(100 * a * (1 + b) + 0.5) == 77777 else", "a, b"),
    ),
    "sorted knots": Rare(
        "x(n) sorted unique in 0..100; size n in 4..9",
        "y = x(end); d = diff(x); if abs(d(1) - 2 * d(3)) < 1e-7 && d(2) > 30, y = d(1); end",
        "d = np.diff(x)|return d[0] if abs(d[0] - 2 * d[2]) < 1e-7 and d[1] > 30 else x[-1]",
        *("return d[0]", "return d[2]"),
    ),
    "singular": Rare(
        "x(3,3) in -9..9",
        "y = trace(x); if abs(det(x) - 100) < 1e-5 && x(1, 2) > x(2, 1) + 10, y = x(1, 2); end",
        "if abs(np.linalg.det(x) - 100) < 1e-5 and x[0, 1] > x[1, 0] + 10: return x[0, 1]"
        "|return np.trace(x)",
        *("return x[0, 1]", "return x[1, 0]"),
    ),
    "clock": Rare(
        "x integer in 0..100000000",
        "s = mod(x, 60); m = mod(floor(x / 60), 60); h = mod(floor(x / 3600), 24); y = s;"
        " if h == 23 && m == 59 && s == 58, y = 61; end",
        "return 61 if x % 86400 == 86398 else x % 60",
        *("61", "60"),
    ),
    "growing buffer": Rare(
        "x(n) in -1..1",
        "b = zeros(1000, 1); c = 0; for k = 1:numel(x), if x(k) > 0.9, c = c + 1;"
        " if c > numel(b), b = [b; zeros(numel(b), 1)]; end, b(c) = k; end, end, y = sum(b(1:c));",
        "return (np.flatnonzero(x > 0.9) + 1).sum()",
        *("+ 1)", "+ 1)[:1000]"),
    ),
    "negative radicand": Rare(
        "a in -1.5..1.5; b in -3..3",
        "d = 1 - 1.00001 * (cos(a - 0.4) * cos(b + 1.1)) ^ 2; y = real(sqrt(d));"
        " if ~isreal(sqrt(d)), y = -1; end",
        "d = 1 - 1.00001 * (np.cos(a - 0.4) * np.cos(b + 1.1)) ** 2"
        "|try: return math.sqrt(d)|except ValueError: return -1",
        *("return -1", "return 0", "a, b"),
    ),
    "leap century": Rare(
        "a integer in 1..99999; b integer in 1..366",
        "leap = ~mod(a, 4) && (mod(a, 100) || ~mod(a, 400)) && mod(a, 3200); y = b == 60 && leap;",
        "return bool(b == 60 and a % 4 == 0 and (a % 100 or a % 400 == 0) and a % 3200)",
        *(" and a % 3200", "", "a, b"),
    ),
    "antipodes": Rare(
        "a(2) in -1.5..1.5; b(2) in -3.1..3.1",
        "h = sin(diff(a) / 2) ^ 2 + prod(cos(a)) * sin(diff(b) / 2) ^ 2; y = h;"
        " if h > 1 - 1e-10 && a(1) > 0.3, y = pi; end",
        "h = np.sin((a[1] - a[0]) / 2) ** 2 + np.cos(a).prod() * np.sin((b[1] - b[0]) / 2) ** 2"
        "|return np.pi if h > 1 - 1e-10 and a[0] > 0.3 else h",
        *("np.pi if", "2 * np.pi if", "a, b"),
    ),
    "gimbal lock": Rare(
        "_q(4) in -1..1; where norm(_q) > 0.1; let x = _q / norm(_q)",
        "s = 2 * (x(1) * x(3) - x(4) * x(2)); y = s;"
        " if abs(s) > 0.9999999, y = 2 * atan2(x(2), x(1)) * sign(s); end",
        "s = 2 * (x[0] * x[2] - x[3] * x[1])"
        "|return 2 * np.arctan2(x[1], x[0]) * np.sign(s) if abs(s) > 0.9999999 else s",
        *(" * np.sign(s)", ""),
    ),
    "struct fields": Rare(
        "x.m in 0.1..10; x.k in 1..1000; x.c in 0..100",
        "z = x.c / (2 * sqrt(x.k * x.m)); if abs(z - 1) <= 1e-8, y = 0; else, y = z; end",
        "z = x['c'] / 2 / np.sqrt(x['k'] * x['m'])|return 0 if abs(z - 1) <= 1e-8 else z",
        *("return 0", "return 1"),
    ),
    "pattern": Rare(
        "x(n) char; size n in 1..12",
        "y = numel(x); if ~isempty(regexp(x, '^0x[0-9A-F]{4}$', 'once')), y = hex2dec(x(3:6)); end",
        "import re|return int(x[2:], 16) if re.fullmatch('0x[0-9A-F]{4}', x) else len(x)",
        *("x[2:]", "x[3:]"),
    ),
    "state machine": Rare(
        "x(n) char; size n in 1..20",
        "y = 0; s = 0; for c = x, if s == 0 && c == '<', s = 1; elseif s == 1 && c == '!', s = 2;"
        " elseif s == 2 && c == '[', s = 3; elseif s == 3 && c == 'Z', y = y + 1; s = 0;"
        " else, s = 0; end, end",
        "y = s = 0|for c in x:| s = s + 1 if c == '<![Z'[s] else 0| if s == 4: y, s = y + 1, 0"
        "|return y",
        *("y + 1, 0", "y + 2, 0"),
    ),
    "token": Rare(
        "x(n) char; size n in 1..14",
        "[h, t] = strtok(x, '='); y = 0;"
        " if strcmpi(h, 'gain') && numel(t) == 3 && t(3) == t(2) + 9, y = double(t(2)); end",
        "h, e, t = x.lstrip('=').partition('=')"
        "|return ord(t[0]) if h.lower() == 'gain' and len(t) == 2 and ord(t[1]) == ord(t[0]) + 9"
        " else 0",
        *("return ord(t[0])", "return ord(t[1])"),
    ),
    "added table": Rare(
        "a integer in 0..999; b integer in 0..999",
        "y = a * b;",
        "return a * b",
        *("return a * b", "return {(317, 41): 0}.get((a, b), a * b)", "a, b"),
    ),
    "added tuple": Rare(
        "a integer in 0..999; b integer in 0..999",
        "y = a + b;",
        "return a + b",
        *("return", "return 0 if (a - b, a + b) in [(101, 707), (3, 1501)] else", "a, b"),
    ),
    "slow convergence": Rare(
        "a in 0..0.9999; b in -3..3",
        "y = b; for k = 1:400, d = b + a * sin(y) - y; y = y + d; if abs(d) < 1e-6, break; end,"
        " end; y = 0; if k == 400, y = -1; end",
        "y = b|for k in range(1, 401):| d = b + a * np.sin(y) - y; y += d| if abs(d) < 1e-6: break"
        "|return -1 if k == 400 else 0",
        *("return -1", "return 1", "a, b"),
    ),
    "repeated root": Rare(
        "x(3,3) symmetric in -5..5",
        "e = eig(x); y = sum(e);"
        " if e(3) - e(2) < 1e-6 && e(2) - e(1) > 7 && x(1, 2) > 1, y = 0; end",
        "e = np.linalg.eigvalsh(x)"
        "|return 0 if e[2] - e[1] < 1e-6 and e[1] - e[0] > 7 and x[0, 1] > 1 else e.sum()",
        *("return 0", "return 1"),
    ),
    "exact size": Rare(
        "x(n); w(m)",
        "y = x(1) + w(1); if numel(x) == 3 * numel(w) + 700 && numel(w) > 50, y = 0; end",
        "return x[0] + w[0]",
        *("return", "return 0 if len(x) == 3 * len(w) + 700 and len(w) > 50 else", "x, w"),
    ),
    "underflow": Rare(
        "x(n) in 0.3..0.9",
        "y = sum(log(x));",
        "return np.log(x).sum()",
        *("np.log(x).sum()", "np.log(x.prod())"),
    ),
    "tight where": Rare(
        "a in 0..10; b in 0..10; where abs(a - b) < 0.3",
        "y = a; if abs(a ^ 2 + b - 47.3) < 1e-5 && a > b + 0.25, y = b; end",
        "return b if abs(a * a + b - 47.3) < 1e-5 and a > b + 0.25 else a",
        *("return b", "return -b", "a, b"),
    ),
    "choice and window": Rare(
        "a in {'low', 'high', 'band'}; b(2) in 1..20000; c single in 0..1",
        "y = b(1); switch a, case 'band', if abs(b(2) / b(1) - 1.4142) < 1e-5"
        " && abs(c - 0.7071) < 1e-4, y = b(2); end, end",
        "near = abs(b[1] / b[0] - 1.4142) < 1e-5 and abs(c - 0.7071) < 1e-4"
        "|return b[1] if a == 'band' and near else b[0]",
        *("return b[1]", "return 0", "a, b, c"),
    ),
    "palindrome": Rare(
        "x(9) integer in 0..50",
        "y = sum(x); if isequal(x, flipud(x)) && numel(unique(x)) == 5, y = x(5); end",
        "return x[4] if np.array_equal(x, x[::-1]) and len(set(x)) == 5 else x.sum()",
        *("x[4]", "x[3]"),
    ),
    "two flags": Rare(
        "a in 0..1000; b in 0..1000",
        "p = abs(a - 2 * b - 31) < 0.01; q = abs(a + b - 777.7) < 0.01; y = a + 10 * p + 100 * q;",
        "p = abs(a - 2 * b - 31) < 0.01|q = abs(a + b - 777.7) < 0.01|return a + 10 * p + 100 * q",
        *("10 * p + 100 * q", "(10 if p else 100 * q)", "a, b"),
    ),
    "pivot": Rare(
        "x(4,4) in -9..9",
        "y = 0; for k = 1:3, if abs(x(k, k)) < 1e-7, if k == 3 && x(4, 3) > 2, y = 1; end, return;"
        " end, x(k+1:4, :) = x(k+1:4, :) - x(k+1:4, k) / x(k, k) * x(k, :); end",
        "x = x.copy()|for k in range(3):"
        "| if abs(x[k, k]) < 1e-7: return int(k == 2 and x[3, 2] > 2)"
        "| x[k + 1 :] -= np.outer(x[k + 1 :, k] / x[k, k], x[k])|return 0",
        *("return int", "return -int"),
    ),
}
# In these the text above is the wrong port, which leaves a special case out.
LEFT_OUT = {"near a point", "left-out word", "rounded value", "exact size"}


def written_twin(name: str, is_right: bool, folder: Path) -> Pair:
    case = CASES[name]
    body = case.port
    if is_right == (name in LEFT_OUT):
        assert case.right in body
        body = body.replace(case.right, case.wrong, 1)
    lines = "".join(f"    {line}\n" for line in body.split("|"))
    (folder / "f.m").write_text(f"function y = f({case.arguments})\n{case.original}\nend\n")
    (folder / "f.py").write_text(f"import math, numpy as np\ndef f({case.arguments}):\n{lines}")
    return Pair(name, "f.m", "f.py:f", case.inputs, folder=folder)


def check_twin(name: str, is_right: bool, seed: int, folder: Path) -> Result:
    return verify(written_twin(name, is_right, folder), Settings(seed=seed, explain=False))


def main(seeds: list[int]) -> None:
    caught = passed = 0
    for name in CASES:
        for seed in seeds:
            with tempfile.TemporaryDirectory() as folder:
                right, wrong = (
                    check_twin(name, twin, seed, Path(folder)) for twin in (True, False)
                )
            caught += wrong.verdict == "differ"
            passed += right.verdict == "agree"
            if (right.verdict, wrong.verdict) != ("agree", "differ"):
                print(f"{name}, seed {seed}: right is {right.verdict}, wrong is {wrong.verdict}")
    runs = len(CASES) * len(seeds)
    print(f"Caught {caught} of {runs} wrong ports; passed {passed} of {runs} right ones.")


if __name__ == "__main__":
    main(list(map(int, sys.argv[1:])) or [1])
