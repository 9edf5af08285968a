"""The three kinds of original. All that a check does differently for one of them is in here."""

from pyml.parity.core.matlab.classes import classdef
from pyml.parity.core.target import Target
from pyml.parity.engine.subjects.base import Subject
from pyml.parity.engine.subjects.classes import ClassSubject
from pyml.parity.engine.subjects.function import FunctionSubject
from pyml.parity.engine.subjects.script import ScriptSubject


def subject_of(target: Target) -> Subject:
    if described := classdef(target):
        return ClassSubject(target, described)
    return ScriptSubject(target) if target.is_script else FunctionSubject(target)
