#!/bin/sh
# Takes this example to a green build, by accepting PYPOWER's known differences.
# The stored cases that this writes hold MATPOWER's data, and so are not part of pyml.
set -eu
export PYTHONPATH=vendor
report=$(mktemp)
trap 'rm -f "$report"' EXIT

# Accepts, for one reason, those of the ids that the last check listed.
accept() {
    because=$1
    shift
    listed=$(for id; do if grep -qE "(^ +|pyml accept )$id" "$report"; then echo "$id"; fi; done)
    [ -z "$listed" ] || pyml accept $listed --because "$because"
}

# A difference may first show once another is accepted.
for _ in 1 2 3 4; do
    status=0
    pyml check --seed 1 --changed >"$report" || status=$?
    tail -n 1 "$report"
    [ "$status" -ne 0 ] || exit 0
    accept "PYPOWER loads no case by its bare name" 58efffc 42d6aad 3df55d9 3ba68c0 5f52e45
    accept "PYPOWER indexes with floats when it enforces reactive limits" 9e13f93
    accept "PYPOWER needs a flow limit on some branch" a1b2aed
    accept "MATPOWER's newer core sets the reactive power of a DC flow to 0" 4744595
    accept "PYPOWER tests the capability curve only at PMAX" d3e64e9 f60d5e4
    accept "PYPOWER takes no case struct and no options struct here" d6c5d7d 5e42f7f 95de5ef
    accept "PYPOWER predates this SciPy and NumPy" 8fb86be 41f2291 bcc2b3a 7ac9623 6478178
    accept "PYPOWER counts the load of isolated buses" 7c8c26e 626c750
    accept "PYPOWER joins two masks with 'or'" 96ea98a
    accept "PYPOWER writes its defaults into the options" aa5f8d7
    accept "PYPOWER takes one factor, and one output for each generator" \
        2e6abd9 9802996 fd0fe01 19373b8 d548c0d
    accept "PYPOWER pads no array of another width" 2bbfc7e c4b952b
    accept "No caller passes a cost without coefficients" efcb48d 0c28f8a b2a535f
    accept "PYPOWER reorders no cell array" \
        49b09b2 6654c47 4c78912 6665d99 7ab9972 86f78e3 2aa7130 c601908 9e3dd3d 09ae7ec e627a86 7218ee4
    accept "PYPOWER renumbers with no options and no field name" 42201d8 f696232 129b4b4 9f947f8
    accept "PYPOWER sorts the generators by bus" \
        b469329 2acc74f 77e4eb9 17e9f2e e6d6af0 a0f4e12 798c2c5
    accept "PYPOWER numbers buses from 0, and reorders the areas too" \
        ccbe115 849616e 10c30eb 385d2e6 88be50c
    accept "PYPOWER keeps a generator that is at a PQ bus" 7e147e7
    accept "No caller passes a singular matrix" 011ed4a
    accept "PYPOWER keeps the costs among its internal data" 5642bfd
    accept "PYPOWER drops an angle limit of 0 if the other is unbounded" \
        4ac1177 2904a6f c7cf693 a524403
    accept "No caller passes a piecewise cost whose points do not ascend" 75e50a5
    accept "No case in the study has such a load" 948820b
    accept "The port is too slow to be steered" 8bfc459
done
cat "$report"
exit "$status"
