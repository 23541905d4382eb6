import pytest
from hypothesis import given, seed, strategies

from codeexec.languages import canonical, extension, guess
from codeexec.local.toolchains import RECIPES
from codeexec.programs import BadProgram, Program


@pytest.mark.parametrize(
    ("label", "name"),
    [
        ("C++", "cpp"),
        (".py", "python"),
        (" node ", "javascript"),
        ("cs", "csharp"),
        ("ts", "typescript"),
        ("shell", "bash"),
        ("golang", "go"),
        ("R", "r"),
        ("text", None),
        ("", None),
    ],
)
def test_labels_and_extensions(label, name):
    assert canonical(label) == name


@pytest.mark.parametrize("name", RECIPES)
def test_a_language_is_known_by_its_extension_and_its_code(name):
    assert canonical(extension(name)) == guess(RECIPES[name].sample) == name


@pytest.mark.parametrize(
    ("code", "name"),
    [
        ("#!/usr/bin/env node\nx = 1", "javascript"),
        ("#!/bin/sh\nx=1", "bash"),
        ("echo = 1\nputs = 2\nend = 3", "python"),
        ("for n in 1 2; do\n  date\ndone", "bash"),
        ("def twice(n)\n  n * 2\nend", "ruby"),
        ("class A {\n  public static void main(String[] a) {}\n}", "java"),
        ("int n = 1;\nSystem.out.println(n);", "java"),
        ("struct Payoff {\n    int mine;\n};", "c"),
    ],
)
def test_guessing(code, name):
    assert guess(code) == name


@seed(1)
@given(strategies.text())
def test_any_text_gets_a_real_language(code):
    assert canonical(guess(code)) == guess(code)


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"code": "x" * 2**21}, "larger than"),
        ({"stdin": "\ud800"}, "not text"),
        ({"ttl": 0}, "time limit"),
        ({"ttl": float("nan")}, "time limit"),
        ({"ttl": 901}, "time limit"),
        ({"env": {"A B": ""}}, "A B"),
        ({"env": {"A": "\0"}}, "null"),
        ({"env": {"A": "x" * 40_000}}, "32 KB"),
    ],
)
def test_a_bad_program_is_refused_with_the_cause(fields, cause):
    with pytest.raises(BadProgram, match=cause):
        Program(**{"language": "python", "code": "", **fields}).check()
