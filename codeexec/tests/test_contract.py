"""What callers may rely on, whichever back end runs the program."""

import re
from itertools import count

import pytest

from codeexec import local, running
from codeexec.programs import BadProgram, Program, UnknownLanguage
from codeexec.unsandbox.tests import conftest

service = conftest.service

# Each copies its input to its output, using what a wrapper might break.
COPIERS = {
    "python": '"Copy."\nfrom __future__ import annotations\nimport sys\nprint(input())\nprint(end=sys.stdin.read())',
    "bash": '#!/bin/bash\nread -r line\necho "$line"\ncat # with no line break at the end',
    "c": "#include <stdio.h>\nint open, c;\nint main(void) { while ((c = getchar()) != EOF) putchar(c); } // end",
    "cpp": "#include <iostream>\nchar first = std::cin.get();\nint main() { std::cout << first << std::cin.rdbuf(); }",
    "javascript": '#!/usr/bin/env node\n"use strict";\nconst fs = require("fs");\n'
    "if ((function () { return !this; })()) process.stdin.pipe(process.stdout);",
    "ruby": "=begin\nCopy.\n=end\nprint gets, STDIN.read\n__END__\nnotes",
    "go": '/*\npackage notes\n*/\npackage main // copy\nimport ("bufio"; "os")\nvar in = bufio.NewReader(os.Stdin)\n'
    "func main() { in.WriteTo(os.Stdout) }",
    "rust": "#![allow(unused)]\nuse std::io::*;\nfn main() { copy(&mut stdin(), &mut stdout()).unwrap(); }",
}
FAULTS_ON_LINE_3 = {
    "python": "\n\nmissing()",
    "bash": "\n\nmissing",
    "c": "int main(void) {\n\nreturn missing; }",
    "cpp": "int main() {\n\nreturn missing; }",
    "javascript": "\n\nmissing()",
    "ruby": "\n\nmissing()",
    "go": "package main\n\nfunc main() { missing() }",
    "rust": "fn main() {\n\nmissing(); }",
}


@pytest.fixture(autouse=True, params=["local", "unsandbox"])
def backend(request):
    if request.param == "unsandbox":
        request.getfixturevalue("service")
    assert (running.backend_name(), running.problem()) == (request.param, None)


def python(code, **options):
    return running.execute(Program("python", code, **options))


def given_input(language, code, stdin):
    if language not in local.languages():
        pytest.skip(f"{language} is not installed")
    assert running.takes_input(language)
    return running.execute(Program(language, code, stdin=stdin))


def test_output_errors_exit_code_and_time():
    result = python("import sys\nprint('é🙂')\nprint('careful', file=sys.stderr)\nsys.exit(3)")
    assert (result.status, result.stdout, result.stderr, result.exit_code) == ("completed", "é🙂\n", "careful\n", 3)
    assert result.seconds > 0 and not result.error


def test_a_label_names_its_language_and_variables_arrive():
    program = Program("Py", "import os; print(os.environ['GREETING'])", env={"GREETING": "a 'b' $c"})
    assert running.execute(program).stdout == "a 'b' $c\n"


@pytest.mark.parametrize("language", COPIERS)
def test_input_arrives_exactly(language):
    text = "naïve \"🙂\" $(x) \\n\n\n  last '''" + "x" * 100_000
    result = given_input(language, COPIERS[language], text)
    assert (result.exit_code, result.stderr) == (0, "")
    assert result.stdout == text


@pytest.mark.parametrize("language", FAULTS_ON_LINE_3)
def test_input_leaves_line_numbers_alone(language):
    result = given_input(language, FAULTS_ON_LINE_3[language], "1\n")
    assert result.status == "completed" and result.exit_code
    assert re.search(r"(?:line |\.[a-z]+:)(\d+)", result.stderr)[1] == "3"


def test_a_program_with_input_is_still_the_main_module_with_its_own_exit_code():
    code = "import __main__\nn = int(input())\nprint(__name__, [x for x in dir() if x[:2] != '__'])\n"
    result = python(code + "raise SystemExit(__main__.n)", stdin="7")
    assert (result.stdout, result.exit_code) == ("__main__ ['n']\n", 7)


def test_an_endless_loop_times_out_and_keeps_its_output():
    result = python("print('started', flush=True)\nwhile True: pass", ttl=3)
    assert (result.status, result.stdout) == ("timeout", "started\n")
    assert " 3 s" in result.error


def test_a_flood_of_output_fails_with_a_message():
    result = python("while True: print('x' * 10_000)")
    assert result.status == "failed" and "more than 1 MB" in result.error


def test_cancelling():
    looks = count()
    result = running.execute(Program("python", "import time; time.sleep(50)"), lambda: next(looks) > 2)
    assert result.status == "cancelled"


def test_files_come_back_only_when_asked_for():
    code = "open('all.bin', 'wb').write(bytes(range(256)))"
    assert [(each.name, each.data) for each in python(code, artifacts=True).artifacts] == [
        ("all.bin", bytes(range(256)))
    ]
    assert python(code).artifacts == []


def test_an_unknown_language_is_refused_with_those_that_run():
    assert "python" in running.languages() and not running.takes_input("lolcode")
    with pytest.raises(UnknownLanguage, match="python"):
        running.execute(Program("lolcode", "HAI"))


def test_a_time_limit_out_of_range_is_refused():
    with pytest.raises(BadProgram):
        python("", ttl=901)
