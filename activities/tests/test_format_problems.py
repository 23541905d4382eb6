"""Each fault is made by one edit to a clean activity, and must be reported once, on the line marked `# here`."""

import pytest

from activities.format import read_activity

CLEAN = """\
sections:
  - section_id: pond
    title: Pond
    steps:
      - step_id: frog
        title: Frog
        question: What does a tadpole become?
        tokens_for_ai: A frog is correct.
        buckets: [correct, incorrect]
        transitions:
          correct:
            metadata_add: {score: n+1}
          incorrect: {}
      - step_id: bank
        title: Bank
        content_blocks: [Goodbye]
"""


def swap(old, new):
    assert old in CLEAN
    return CLEAN.replace(old, new, 1)


def in_step(*lines):
    return swap("        buckets:", "".join(f"        {line}\n" for line in lines) + "        buckets:")


def in_transition(*lines):
    return swap("          incorrect:", "".join(f"            {line}\n" for line in lines) + "          incorrect:")


def block(text):
    return swap("[Goodbye]", f"\n          - {text}")


def with_script(*lines):
    script = in_step("post_script: |", *(f"  {line}" for line in lines))
    return script.replace("incorrect: {}", "incorrect: {run_post_script: true}")


def extra_step(fields):
    return f"      - {{title: More, {fields}}} # here\n"


ERRORS = [
    (f"```yaml # here\n{CLEAN}```\n", "code fence"),
    (swap("title: Frog", "title:\xa0Frog # here"), "special space"),
    (swap("section_id: pond", "section_id:\xa0pond # here"), "special space"),
    (swap("        title: Frog", "\ttitle: Frog # here"), "tab"),
    (swap("title: Frog", "title: Frog: a life # here"), "double quotes"),
    (swap("title: Frog", "“title”: Frog # here"), "curly quotes"),
    (swap("title: Frog", "title: “Frog: a life” # here"), "curly quotes"),
    (swap("title: Frog", "titel: Frog # here"), "Did you mean 'title'?"),
    (swap("title: Frog", 'title: "Frog # here').replace("[Goodbye]", '["Goodbye"]'), "never closed"),
    (swap("title: Frog", "title: !!python/name:os.system x # here"), "not allowed"),
    (swap("title: Frog", 'title: "a\\0" # here'), "NUL"),
    (swap("title: Frog", 'title: "\\ud800" # here'), "escape"),
    (swap("title: Frog", "title: a\0 # here"), "U+0000"),
    (swap("title: Frog", "title: a\ud800 # here"), "U+D800"),
    (swap("title: Frog", "title: [Frog] # here"), "must be text"),
    (swap("title: Frog", "title: *frog # here"), "alias"),
    (swap("frog\n        title: Frog", "frog # here"), "'title' is missing"),
    (block("{{score}} # here"), "quotes"),
    (block("Note: wash your hands # here"), "colon"),
    (block("**Well done** # here"), "double quotes"),
    (block("# here"), "comment"),
    (block('"{% if score %}" # here'), "control flow"),
    (block("{text: a, show_if: {score_between: [5, 1]}} # here"), "two numbers"),
    (block('{text: a, show_if: {score_matches: "("}} # here'), "regular expression"),
    (block('{text: a, show_if: {score_matches: "((a{99}){99}){99}"}} # here'), "repeats too much"),
    (swap("[Goodbye]", "Goodbye # here"), "must be a list"),
    (in_step("title: Again # here"), "repeated from line 6"),
    (in_step("max_attempts_per_step: 0 # here"), "at least 1 or unlimited"),
    (in_step("max_attempts_per_step: true # here"), "whole number"),
    (in_step("hints: [{attempt: 0, text: a}] # here"), "at least 1"),
    (in_step("level: analyze # here"), "Did you mean 'analyse'?"),
    (in_step("code: {language: python, tests: []} # here"), "empty"),
    (in_step("choices: {Frog: corect} # here"), "Did you mean 'correct'?"),
    (in_step("match: {right: [frog]} # here"), "not in buckets"),
    (in_step("match: {correct: [{pattern: '[a'}]} # here"), "regular expression"),
    (in_step("match: {correct: [{tolerance: 1}]} # here"), "exactly one"),
    (in_step("match: {correct: [{number: .inf}]} # here"), "a number"),
    (in_step("random_buckets: {heron: {probability: 0.1}} # here"), "not in buckets"),
    (in_step("random_buckets: {incorrect: {probability: 1.5}} # here"), "from 0 to 1"),
    (in_step("feedback_prompts: [{name: A, tokens_for_ai: a}, {name: A, tokens_for_ai: b}] # here"), "Duplicate"),
    (in_step("feedback_prompts: [{name: A, tokens_for_ai: a, skip_condition: none}] # here"), "all_null"),
    (in_step("feedback_prompts: [{name: A, tokens_for_ai: a, skip_condition: all_null}] # here"), "metadata_filter"),
    (with_script("x = 1", "return x # here"), "script_result"),
    (in_step("pre_script: 'x = (' # here"), "does not compile"),
    (in_transition('counts_as_attempt: "false" # here'), "Remove the quotes"),
    (in_transition("run_post_script: false", "run_processing_script: false # here"), "other name"),
    (in_transition("next_section_and_step: pond:bnak # here"), "Did you mean 'pond:bank'?"),
    (in_transition("next_section_and_step: bank # here"), "Did you mean 'pond:bank'?"),
    (in_transition("next_section_and_step: [{else: null}] # here"), "'goto' is missing"),
    (in_transition("next_section_and_step: [{goto: end}, {else: null, goto: 'pond:bank'}] # here"), "if, elif"),
    (in_transition("metadata_random: {pet: []} # here"), "empty"),
    (in_transition("metadata_tmp_add: {size: [.nan]} # here"), "not a number"),
    (in_transition("metadata_weighted_random: {pet: [{value: a, weight: -1}]} # here"), "at least 0"),
    (in_transition("metadata_weighted_random: {pet: [{value: a, weight: 0}]} # here"), "no positive weight"),
    (swap("[correct, incorrect]", "[] # here"), "empty"),
    (swap("[correct, incorrect]", "[correct, incorrect, correct] # here"), "Duplicate bucket"),
    (swap("[correct, incorrect]", "[correct, incorrect, close] # here"), "has no transition"),
    (swap("step_id: bank", "step_id: frog # here"), "Duplicate step id"),
    (swap("step_id: bank", "step_id: a:b # here"), "colon"),
    (CLEAN + CLEAN.replace("sections:\n", "").replace("pond", "pond # here"), "Duplicate section id"),
    (CLEAN + extra_step("step_id: bare"), "neither"),
    (CLEAN + extra_step("step_id: loop, content_blocks: [a], next_section_and_step: 'pond:bank'"), "cycle"),
    ("sections: [] # here", "empty"),
    ("- sections # here", "must be a mapping"),
    ("# here", "empty"),
]

TWO_ENDINGS = swap("incorrect: {}", "incorrect: {next_section_and_step: 'pond:reeds'}").replace(
    "metadata_add: {score: n+1}", "next_section_and_step: pond:bank"
)
REEDS = "      - {step_id: reeds, title: Reeds, content_blocks: [a]}\n"
STUCK = swap("metadata_add: {score: n+1}", "counts_as_attempt: false")

WARNINGS = [
    (in_step("hint: [] # here"), "Did you mean 'hints'?"),
    (in_step("classifier_model: MODEL_7 # here"), "not configured"),
    (in_step("next_section_and_step: end # here"), "Move it into a transition"),
    (
        in_step("random_buckets: {rain: {probability: 0.6}, wind: {probability: 0.6}} # here")
        .replace("[correct, incorrect]", "[correct, incorrect, rain, wind]")
        .replace("incorrect: {}", "incorrect: {}\n          rain: {}\n          wind: {}"),
        "1.2",
    ),
    (in_step("feedback_prompts: [{name: A, tokens_for_ai: a, buckets_to_respond: [x]}] # here"), "not in buckets"),
    (in_step("processing_script: x = 1 # here"), "No transition runs"),
    (in_transition("run_processing_script: true # here"), "no script"),
    (with_script("x = 1", "eval(user_input) # here"), "eval"),
    (with_script("import json", "from urllib import request # here"), "network"),
    (in_transition("next_section_and_step: [{if: {score: 1}, goto: end}] # here"), "no else"),
    (in_transition("metadata_tmp_add: {luck: n+lots} # here"), "fits no form"),
    (in_transition("metadata_conditions: {scor_gt: 1} # here"), "Did you mean 'score'?"),
    (in_transition("metadata_random:", "  pet: newt", "  pet: toad # here"), "repeated"),
    (block("|\n            One\n            {{metadata.lives}} # here"), "nothing writes"),
    (block("You have metadata.score points # here"), "{{metadata.score}}"),
    (swap("incorrect: {}", "incorrect: {}\n          spare: {} # here"), "has no bucket"),
    (swap("?\n        tokens_for_ai: A frog is correct.", "? # here"), "no tokens_for_ai"),
    (CLEAN + "        hints: [] # here\n", "no question"),
    (CLEAN + "        next_section_and_step: end\n" + extra_step("step_id: lost, content_blocks: [a]"), "unreachable"),
    (swap("sections:", "sections: # here") + "        next_section_and_step: pond:frog\n", "No ending"),
    (STUCK.replace("transitions:", "transitions: # here").partition("      - step_id: bank")[0], "last question"),
    (TWO_ENDINGS.replace("step_id: bank", "step_id: bank # here") + REEDS, "runs on into 'pond:reeds'"),
    (in_transition("next_section_and_step: end").replace("step_id: frog", "step_id: frog # here"), "Running out"),
]


def marked_line(source):
    return source[: source.index("# here")].count("\n") + 1


def test_the_clean_activity_has_no_problems():
    assert read_activity(CLEAN, ["MODEL_1"]).problems == []


@pytest.mark.parametrize("line_end", ["\n", "\r\n"], ids=["lf", "crlf"])
@pytest.mark.parametrize(("source", "words"), ERRORS, ids=[words for _, words in ERRORS])
def test_error(source, words, line_end):
    reading = read_activity(source.replace("\n", line_end))
    assert reading.activity is None
    (error,) = reading.errors
    assert error.line == marked_line(source)
    assert words in error.describe("pond.yaml")


@pytest.mark.parametrize(("source", "words"), WARNINGS, ids=[words for _, words in WARNINGS])
def test_warning(source, words):
    reading = read_activity(source, ["MODEL_1"])
    assert reading.activity is not None
    (warning,) = reading.problems
    assert warning.line == marked_line(source)
    assert words in warning.describe("pond.yaml")


def test_a_wrong_type_hides_nothing_else_in_its_step():
    source = (
        in_transition("counts_as_attempt: 3", "next_section_and_step: pond:bnak", "colour: green")
        .replace("What does a tadpole become?", "[a]")
        .replace("[correct, incorrect]", "[correct, {a: b}, incorrect, close]")
    )
    places = [(problem.line, problem.column, problem.severity) for problem in read_activity(source).problems]
    assert places == [
        (7, 19, "error"),
        (9, 28, "error"),
        (9, 47, "error"),
        (13, 32, "error"),
        (14, 36, "error"),
        (15, 13, "warning"),
    ]


@pytest.mark.parametrize(
    "source",
    [
        "shared:\n  retry: &retry {counts_as_attempt: false}\n" + swap("incorrect: {}", "incorrect: *retry"),
        block('"{{1, 2}, {3, 4}} and `metadata.score` for {{username}}"'),
        with_script("metadata.update(lives=3)", "import urllib.parse").replace("Goodbye", '"{{lives}}"'),
        with_script("script_result = {'next_section_and_step': 'pond:reeds'}")
        + "        next_section_and_step: end\n"
        + REEDS,
        TWO_ENDINGS + "        next_section_and_step: end\n" + REEDS,
    ],
)
def test_no_false_alarm(source):
    assert read_activity(source).problems == []


def test_scripts_are_not_run(tmp_path):
    trace = tmp_path / "ran"
    assert read_activity(with_script(f"open({str(trace)!r}, 'w')")).activity.has_scripts
    assert not trace.exists()
