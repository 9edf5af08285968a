"""`pyml guide --check`, on a few rows. CI proves them all with the command itself."""

import dataclasses
import json

import pytest
from click.testing import CliRunner

from pyml.parity.cli import commands
from pyml.parity.guide.proof import CASES
from pyml.parity.guide.witnessing import find_witnesses
from pyml.parity.idioms import rows

ROWS = {row.name: row for row in rows.all_rows()}


def changed(name, **fields):
    return dataclasses.replace(ROWS[name], **fields)


@pytest.fixture
def check(monkeypatch, tmp_path):
    """Run the command on a guide of just these rows."""

    def check(*chosen):
        monkeypatch.setattr(rows, "all_rows", lambda: list(chosen))
        file = tmp_path / "guide.json"
        words = ["guide", "--check", "--seed", "1", "--jobs", "1", "--json", str(file)]
        ran = CliRunner().invoke(commands, words, catch_exceptions=False)
        return ran, {pair["name"]: pair for pair in json.loads(file.read_text())["pairs"]}

    return check


def test_each_right_form_is_one_pair(check):
    names = ["sum", "copy", "for", "randi", "rand-seed"]
    ran, pairs = check(*(ROWS[name] for name in names), changed("ones", since=999))
    assert ran.exit_code == 0, ran.output
    assert {name: pair["verdict"] for name, pair in pairs.items()} == dict.fromkeys(names, "agree")
    assert pairs["sum"]["cases"] == 4 * CASES  # vectors and matrices, real and complex
    assert "Wrong forms caught: 4 of 4" in ran.output
    assert "left out: ones" in ran.output


def test_json_on_standard_output_stands_alone_and_a_missing_package_is_counted_apart(monkeypatch):
    chosen = [ROWS["classdef"], changed("butter", packages=("absent",))]
    monkeypatch.setattr(rows, "all_rows", lambda: chosen)
    ran = CliRunner().invoke(commands, ["guide", "--check", "--jobs", "1", "--json", "-"])
    assert ran.exit_code == 0, ran.output
    assert [pair["name"] for pair in json.loads(ran.stdout)["pairs"]] == ["classdef"]
    assert "For the Octave package absent, so 1 left out: butter" in ran.stderr


def test_a_wrong_form_that_is_not_caught_fails_the_run(check):
    ran, pairs = check(changed("rem", wrong=ROWS["rem"].python))
    assert ran.exit_code == 1
    assert pairs["rem"]["verdict"] == pairs["rem (wrong form)"]["verdict"] == "agree"
    assert "Wrong forms caught: 0 of 1" in ran.output


def test_a_row_fails_on_any_of_its_inputs_and_a_broken_wrong_form_is_not_caught(check):
    ran, pairs = check(
        changed("ctranspose", python="A.T"),  # right for real values only
        changed("sort", python="np.sort(A)"),  # right for vectors only
        changed("rem", wrong="A = ("),
    )
    assert pairs["ctranspose"]["verdict"] == pairs["sort"]["verdict"] == "differ"
    assert pairs["rem (wrong form)"]["verdict"] == "error"
    assert "pyml guide --check sort --seed 1" in ran.output
    assert ran.exit_code == 2


def test_a_witness_is_found_on_plain_input_where_there_is_one():
    found = dict(find_witnesses([ROWS["round"], ROWS["max-pairwise"]]))
    assert found["round"].given.endswith(".5")
    assert "NaN" in found["max-pairwise"].given
    assert found["round"].digest != changed("round", wrong="A // 1").digest
