"""No original and no port may hang the harness, fool it, or spoil the check that follows."""

import concurrent.futures
import os
import sys
import time

import numpy as np
import pytest

from pyml.parity import check


def function(write, body, name="f", folder="."):
    return write(f"{folder}/{name}.m", f"function y = {name}(x)\n{body}\nend\n")


def same(x):
    return x


def run(original, port=same, inputs="x", **options):
    return check(original, port, inputs, **{"seed": 1, "cases": 60, **options})


@pytest.fixture(autouse=True)
def the_next_check_is_right():
    yield
    assert run("@(x) abs(x)", abs, cases=10).verdict == "agree"
    assert run("@(x) abs(x)", same, "x in {-2}").verdict == "differ"


@pytest.mark.parametrize(
    ("trouble", "message"),
    [
        ("while true, end", "no answer within 0.5 s"),
        ("while true, disp('still here'), end", "no answer within 0.5 s"),
        (
            "unwind_protect, svd(hilb(3000)); unwind_protect_cleanup, while 1, end, end",
            "no answer",
        ),
        ("exit(0);", "crashed or exited"),
        ("kill(getpid(), 9);", "crashed or exited"),
    ],
)
def test_a_fault_on_one_input_is_an_error_that_names_it(write, trouble, message):
    file = function(write, f"if x == 7, {trouble}, end\ny = x;")
    result = run(file, inputs="x integer in 1..9", timeout=0.5)
    assert result.verdict == "error"
    assert message in result.reason
    assert "x = 7" in result.reason
    assert "\n" not in result.reason


@pytest.mark.parametrize("name", ["keyboard", "input", "no_such_function"])
def test_what_cannot_run_on_one_input_is_an_error_that_names_its_line(write, name):
    result = run(
        function(write, f"if x == 7, {name}('x'); end\ny = x;"), inputs="x integer in 1..9"
    )
    assert result.verdict == "error" and name in result.reason and "f.m:2" in result.reason


@pytest.mark.parametrize(
    "mischief",
    [
        "disp(repmat('flood', 1, 2e4));",
        "printf('debug> \\noctave:1> PEXPECT_PROMPT>\\n'); fprintf(stderr, 'error: no\\n');",
        "more on; disp((1:200)'); pause; pause(100); clc;",
        "cd('/');",
        "restoredefaultpath();",
        "fclose('all'); close all; format long;",
        "evalin('base', 'clear all'); clear -f;",
        "assignin('caller', 'i', 0); assignin('base', 'err', 1);",
        "warning('off', 'all'); warning('error', 'Octave:singular-matrix');",
        "fid = fopen('litter.txt', 'w'); fclose(fid); delete('*');",
    ],
)
def test_mischief_changes_no_verdict(write, tmp_path, monkeypatch, mischief):
    monkeypatch.chdir(tmp_path)
    function(write, "y = x;", "helper")
    file = function(write, f"y = helper(x);\n{mischief}")
    result = run(file, cases=12, outputs="y")
    assert (result.verdict, result.evidence.rejected) == ("agree", 0)
    assert run(file, lambda x: x + 1, "x in {1, 2}").verdict == "differ"
    assert sorted(entry.name for entry in tmp_path.iterdir()) == ["f.m", "helper.m"]
    assert run("@(x) inv(x * zeros(2))(1)", lambda x: np.inf, cases=10).evidence.rejected == 0


@pytest.mark.parametrize(
    "shadow", ["load", "save", "length", "addpath", "path", "close", "size", "numel", "clear"]
)
def test_a_users_file_may_shadow_a_built_in(write, shadow):
    write(f"{shadow}.m", f"function y = {shadow}(varargin)\n y = 42;\nend\n")
    file = function(write, f"y = x + {shadow}(x);")
    assert run(file, lambda x: x + 42).verdict == "agree"
    assert run(file, lambda x: x + 1).verdict == "differ"


def test_two_files_of_one_name_stay_apart(write):
    first = function(write, "y = helper(x);", folder="a")
    second = function(write, "y = 2 * helper(x);", folder="b")
    function(write, "y = x;", "helper", folder="a")
    assert run(first).verdict == "agree"
    assert "helper" in run(second).reason
    function(write, "y = 3 * x;", "helper", folder="b")
    assert run(second, lambda x: 6 * x).verdict == "agree"
    assert run(first).verdict == "agree"


def test_a_missing_file_is_not_replaced_by_octaves_own(tmp_path):
    result = run(tmp_path / "abs.m", abs)
    assert (result.verdict, "no file" in result.reason) == ("error", True)


def test_files_edited_a_moment_ago_are_read_again(write):
    for factor in (2, 3, 4):
        file = function(write, f"y = {factor} * x;")
        write("scale.py", f"FACTOR = {factor}\n")
        port = write("port.py", "import scale\ndef f(x):\n    return scale.FACTOR * x\n")
        assert run(file, lambda x, k=factor: k * x).verdict == "agree"
        assert run(f"@(x) {factor} * x", f"{port}:f").verdict == "agree"
    assert not list(file.parent.glob("__pycache__"))


@pytest.mark.parametrize("declared", ["persistent n", "global n", "mlock(); persistent n"])
def test_a_port_with_no_memory_never_agrees_with_an_original_that_has_one(write, declared):
    file = function(write, f"{declared}\nif isempty(n), n = 0; end\ny = x + n; n = n + 1;")
    result = run(file)
    # What mlock holds cannot be made to start afresh.
    assert result.verdict == ("inconclusive" if "mlock" in declared else "differ")


def test_a_persistent_cache_is_harmless_and_does_not_outlive_its_pair(write):
    body = "persistent k\nif isempty(k), k = {}; end\ny = k * x;"
    assert run(function(write, body.format(1))).verdict == "agree"
    assert run(function(write, body.format(2))).verdict == "differ"


def test_an_original_that_reads_the_clock_is_inconclusive():
    assert "disagrees with itself" in run("@(x) x + mod(time(), 1)").reason


@pytest.mark.parametrize(
    ("setup", "body"),
    [
        ("G.n = 3;", "y = G.n * x; G.n += 1;"),
        ("G = 1; n = 3;", "y = evalin('base', 'G * n') * x; assignin('base', 'n', 4); G = 2;"),
        ("G = containers.Map('n', 3);", "y = G('n') * x; G('n') = 4;"),
        ("G = fopen('n.txt');", "y = str2double(fgetl(G)) * x;"),
    ],
    ids=["a global", "the base workspace", "a handle", "an open file"],
)
def test_every_case_starts_from_the_set_up(write, tmp_path, monkeypatch, setup, body):
    write("n.txt", "3\n4\n")
    monkeypatch.chdir(tmp_path)
    original = function(write, f"global G\n{body}")
    options = {"examples": [(k,) for k in range(1, 12)], "setup": f"global G; {setup}"}
    assert "keeps state" in run(original, lambda x: 3 * x, None, **options).reason
    assert run(original, lambda x: 4 * x, None, **options).verdict == "differ"


def test_set_up_does_not_outlive_its_pair():
    setup = "global K; K = 3; FACTOR = 2;"
    assert run("@(x) FACTOR * x", lambda x: 2 * x, setup=setup).verdict == "agree"
    assert "FACTOR" in run("@(x) FACTOR * x", lambda x: 2 * x).reason


@pytest.mark.parametrize(
    ("body", "verdict", "message"),
    [
        ("y = (x;", "error", "f.m:2 cannot be parsed"),
        ("z = x;", "error", "undefined"),
        ("y = f(x);", "inconclusive", "rejected"),
        ("y = zeros(1e6, 1e6);", "inconclusive", "rejected"),
        ("error('never');", "differ", ""),
        ("y = x * NaN;", "inconclusive", "NaN"),
    ],
)
def test_an_original_that_never_answers(write, body, verdict, message):
    result = run(function(write, body), lambda x: np.nan, cases=10)
    assert result.verdict == verdict
    assert message in result.reason


def test_an_output_left_unset_is_not_taken_for_an_empty_one(write):
    file = function(write, "if x > 0, y = []; end")
    result = run(file, lambda x: [], "x in {-1, 1}")
    assert (result.cases, result.evidence.rejected) == (1, 1)
    file = write("g.m", "function varargout = g(x)\n varargout = {};\nend")
    assert run(file, lambda x: []).cases == 0


def test_a_loop_that_ends_only_on_declared_inputs_survives_the_probes(write):
    body = "y = 0; while x ~= 0, x = x - 1; y = y + 0.1; end"
    assert (
        run(function(write, body), lambda x: x / 10, "x integer in 2000..3000").verdict == "agree"
    )


@pytest.mark.parametrize("encoding", ["utf-8-sig", "gbk", "latin-1"])
@pytest.mark.parametrize("newline", ["\r\n", "\r"])
def test_files_as_people_save_them(write, encoding, newline):
    comment = {"gbk": "计算代价", "latin-1": "coût déjà"}.get(encoding, "coût 计算")
    text = f"% {comment}\nfunction y = f(x)\n  y = x >= 0.123; % {comment}\nend\n"
    file = write("""my "odd" folder's é中\\/f.m""", text.replace("\n", newline).encode(encoding))
    assert run(file, lambda x: x >= 0.123).verdict == "agree"
    assert run(file, lambda x: x > 0.123, cases=300).verdict == "differ"


def test_files_that_octave_cannot_use_are_refused(write):
    assert "UTF-8" in run(write("f.m", "function y = f(x)\ny = x;".encode("utf-16"))).reason
    assert "':'" in run(function(write, "y = x;", folder="a:b")).reason


def spin(x):
    while x == 7:
        pass
    return x


def sleep(x):
    time.sleep(1000 * (x == 7))
    return x


@pytest.mark.parametrize("port", [spin, sleep])
def test_a_port_that_hangs(port):
    result = run("@(x) x", port, "x integer in 1..9", timeout=0.3)
    assert result.reason == "the port gave no answer within 0.3 s for x = 7"


def test_a_port_that_hangs_in_a_thread():
    with concurrent.futures.ThreadPoolExecutor() as pool:
        result = pool.submit(run, "@(x) x", spin, "x integer in 1..9", timeout=0.3).result(60)
    assert "x = 7" in result.reason


@pytest.mark.parametrize("port", [lambda x: sys.exit(0), lambda x: input(), lambda x: 1 / 0])
def test_a_port_that_exits_or_raises_differs(port):
    assert run("@(x) x", port).verdict == "differ"


def test_a_port_may_print_and_wander(capsys, tmp_path):
    def noisy(x):
        print("x" * 1000)
        os.chdir(tmp_path)
        return x

    before = os.getcwd()  # noqa: PTH109
    assert run("@(x) x", noisy).verdict == "agree"
    assert (capsys.readouterr().out, os.getcwd()) == ("", before)  # noqa: PTH109


def test_a_port_may_reuse_its_buffer():
    buffer = np.zeros(2)

    def port(x):
        buffer[:] = x
        return buffer

    assert run("@(x) [x x]", port).verdict == "agree"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("import no_such_module", "no_such_module"),
        ("raise SystemExit(3)", "SystemExit"),
        ("def f(x:", "SyntaxError"),
        ("def ff(x): pass", "Did you mean 'ff'?"),
        ("def f(x, y): pass", "takes (x, y)"),
    ],
)
def test_a_port_that_cannot_be_used(write, text, message):
    result = run("@(x) x", f"{write('port.py', text)}:f")
    assert result.verdict == "error"
    assert message in result.reason


def test_ports_with_helpers_of_one_name_stay_apart(write):
    for folder, factor in (("a", 1), ("b", 2)):
        write(f"{folder}/helpers.py", f"FACTOR = {factor}")
        port = write(f"{folder}/port.py", "def f(x):\n import helpers\n return helpers.FACTOR * x")
        assert run("@(x) x", f"{port}:f").verdict == ("agree" if factor == 1 else "differ")


def test_threads_get_their_own_answers():
    def verdict(k):
        return run(f"@(x) x + {k}", lambda x: x + k + k % 2).verdict

    with concurrent.futures.ThreadPoolExecutor(2) as pool:
        assert list(pool.map(verdict, range(6))) == ["agree", "differ"] * 3


def test_a_difference_survives_an_edit_that_crashes_python(pyml, write):
    port = """
import signal
import math

math.fail = lambda: signal.raise_signal(signal.SIGSEGV)

def f(x):
    if x > 100:
        math.fail()
    return x + 1
"""
    write("port.py", port)
    done = pyml("check", "@(x) sin(x)", "port.py:f", "--inputs", "x in 0..1", "--seed", 1)
    assert (done.returncode, "differs for x = " in done.stdout) == (1, True), done.stdout


@pytest.mark.parametrize(("module", "verdict"), [("slow", "agree"), ("quick", "error")])
def test_an_import_within_a_call_is_not_charged_to_it(write, module, verdict):
    write("slow.py", "import time\ntime.sleep(3)\ndef wait(): pass\n")
    write("quick.py", "import time\ndef wait(): time.sleep(30)\n")
    port = write("port.py", f"def f(x):\n    import {module}\n    {module}.wait()\n    return x\n")
    assert run("@(x) x", f"{port}:f", "x integer in 1..9", timeout=2).verdict == verdict
