import html
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from activities.format import templates
from activities.rendering import render
from activities.tests.playing import ONWARD, ask, play

NAMES = templates.Names(
    {"k": "{{metadata.n}}", "n": 2, "nil": None, "yes": True, "bag": ["a", 1], "map": {"x": 1}},
    {"username": "Ada"},
    written={"later", "score"},
    counted={"score"},
)


@pytest.mark.parametrize(
    ("text", "result"),
    [
        ("{{ metadata.n }} {{n}} {{username}}", "2 2 Ada"),
        ("{{k}}", "{{metadata.n}}"),
        ("[{{nil}}{{later}}{{metadata.never}}]", "[]"),
        ("{{score}} {{metadata.score}}", "0 0"),
        ("{{yes}}; {{bag}}; {{map}}", 'true; a, 1; {"x": 1}'),
        ("{{never}} {{1, 2}, {3, 4}} {{metadata.map.x}} {{metadata.n|upper}}", None),
        ("metadata.n, metadata.never.", "2, metadata.never."),
        ("`metadata.n` and\n```\nmetadata.n\n```\n~~~\nmetadata.n", None),
        ("`{{n}}`", "`2`"),
    ],
)
def test_substitution(text, result):
    assert templates.for_players(text, NAMES) == (result or text)


def test_instructions_keep_names_without_braces():
    assert templates.for_model("metadata.n is {{n}}", NAMES) == "metadata.n is 2"


def show(template, typed):
    return templates.for_players(template, templates.Names({"x": typed}, typed={typed: ["", typed]}))


@pytest.mark.parametrize(
    "typed", ["It's \"fine\", isn't it?", "2 * 3 < 7 > 1", "snake_case", "[1, 2]", "salt & pepper", "-4", "3.5", "C#"]
)
def test_ordinary_answers_are_left_alone(typed):
    assert show("{{x}}", typed) == typed


MARKUP = [*'*_`~#>|$\\[]()!<&;:-+= \n\ta1."', "<b>", "```", "](x)", "&amp;", "\n\n", "    ", "---", "1. ", "\\(", "\\)"]
PLACES = [
    "{{x}}",
    "You said {{x}}, and *that* costs $5.",
    "{{x}}{{x}}",
    "- {{x}}",
    "Run `a {{x}} b` now",
    "```\n{{x}}\n```\n\n*after*",
    "> ~~~\n> {{x}}\n> ~~~\n\n*after*",
    "1. Look:\n   ```\n   {{x}}\n   ```",
    "<div>a {{x}}</div>",
    "<div>a `{{x}}`</div>",
    "`{{x}}` and `b`",
    "| a | b |\n|---|---|\n| {{x}} | `{{x}}` |",
    "# Hello {{x}}!\n\nand",
    "- a ` b\n- c {{x}} ` d",
    "> You said {{x}}",
]


@settings(max_examples=400)
@given(st.sampled_from(PLACES), st.lists(st.sampled_from(MARKUP), min_size=1, max_size=8).map("".join))
def test_a_players_text_reads_as_typed_and_makes_no_markup(template, typed):
    def tags(page):
        return [tag for tag in re.findall(r"<(\w+)", page) if tag not in ("p", "br")]

    def letters(page):
        return "".join(html.unescape(re.sub(r"<[^>]*>", "", page)).split())

    page, plain = render(show(template, typed)), render(show(template, "WORD"))
    assert tags(page) == tags(plain)
    assert letters(page) == letters(plain).replace("WORD", "".join(typed.split()))


def test_the_mark_outlasts_the_turn_and_spares_the_authors_values():
    stored = {"metadata_add": {"own": "*hi*"}, "metadata_append": {"log": ["**Log**", "the-users-response"]}}
    last = ask({"go": {}}, question="{{own}} {{log}} metadata.log {{username}}", tokens_for_ai="{{log}}")
    run = play(ask({"go": stored}), ONWARD, last, username="<i>").answer("go", "*x*").answer("go")
    assert run.shown == [r"*hi* **Log**, \*x\* **Log**, \*x\* &lt;i>"]
    assert run.metadata["log"] == ["**Log**", "*x*"]
    assert run.prompt.question.instructions == "**Log**, *x*"


@pytest.mark.parametrize(
    ("expression", "result"),
    [
        ("user_input", r"\*x\*"),
        ("user_input.upper()", r"\*X\*"),
        ("f'**Said:** {user_input}'", r"**Said:** \*x\*"),
        ("'**Well done**'", "**Well done**"),
        ("{'said': user_input}", r'{"said": "\*x\*"}'),
    ],
)
def test_what_a_script_builds_from_the_answer_stays_text(expression, result):
    go = {"run_processing_script": True, "content_blocks": ["{{metadata.k}}"]}
    assert play(ask({"go": go}, processing_script=f"metadata['k'] = {expression}")).answer("go", "*x*").shown == [
        result
    ]


def test_an_earlier_answer_stays_text_when_it_is_reworked():
    first = ask({"go": {"metadata_add": {"k": "the-users-response"}}})
    go = {"metadata_add": {"k": "n+,**rope**"}, "run_processing_script": True, "content_blocks": ["{{k}} {{loud}}"]}
    second = ask({"go": go}, processing_script="metadata['loud'] = metadata['k'][:3].upper()")
    assert play(first, second).answer("go", "_x_").answer("go").shown == [r"\_x\_,**rope** \_X\_"]


def test_a_fence_may_span_blocks():
    go = {"metadata_add": {"k": "the-users-response"}, "content_blocks": ["```c", "{{k}}", "```"]}
    assert play(ask({"go": go})).answer("go", "int *a_;").shown == ["```c\n\nint *a_;\n\n```"]
