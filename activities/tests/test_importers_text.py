import re
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from activities.importers import NotImportable, convert
from activities.rendering import render
from activities.tests.importing import Quiz, seen

seeded = settings(derandomize=True, deadline=None, max_examples=150)
SIGNS = [*"ab1 .*_`#<>&$~|-+=:![](){}%\\\n", "{{username}}", "{{x}}", "{% if", "metadata.x", "&lt;", "<b>", "___"]
awkward = st.lists(st.sampled_from(SIGNS), min_size=1, max_size=12).map("".join).filter(str.strip)


def gift(text):
    return Quiz("quiz.gift", text)


def test_choices_keep_their_weights_and_replies():
    quiz = gift(
        "::Gas::Most of air? {\n=Nitrogen#Yes, 78%.\n~%50%N#Nearly.\n~Oxygen#A fifth.\n~Argon\n####It is inert.\n}"
    )
    assert (quiz.step.title, quiz.left_out) == ("Gas", [])
    assert quiz.scores("Nitrogen", "N", "Oxygen", "Argon") == [1, 0.5, 0, 0]
    assert quiz.say("Oxygen") == ["A fifth.", "Most of air?"]
    assert quiz.say("N") == ["Nearly.", "Most of air?"]
    assert quiz.say("Nitrogen") == ["Yes, 78%.", "It is inert."]
    assert quiz.state.step is None


def test_general_feedback_follows_the_last_attempt_too():
    quiz = gift("Ice sinks.{F#It floats.#Right.####Ice is less dense.}")
    assert quiz.say("True")[0] == "It floats."
    quiz.say("True")
    assert quiz.say("True")[-1] == "Ice is less dense."
    assert gift("Ice sinks.{FALSE#It floats.#Right.}").say("False") == ["Right."]


def test_several_right_answers_must_all_be_picked():
    quiz = gift("Primes? {~%50%2#The even one. ~%50%3 ~%-100%4}")
    assert quiz.scores("2\n3", "2", "2\n3\n4") == [1, 0, 0]
    assert quiz.say("3, 2") == ["Correct.", "2: The even one."]
    assert any("part marks" in note for note in quiz.left_out)


@pytest.mark.parametrize(
    ("body", "scores"),
    [
        ("=Danube =%25%river =Don*", {"danube.": 1, "River": 0.25, "donau": 1, "Rhine": None}),
        ("=a ~b =c", {"a": 1, "b": 0, "c": 1}),
        ("\n=x = 2\n\n~x = 3\n", {"x = 2": 1, "x = 3": 0}),
        ("=yes ~no ~1.0 ~null", {"yes": 1, "no": 0, "1.0": 0, "null": 0}),
        ("#3.14:0.01", {"3.15": 1, "3.13": 1, "3.16": 0, "pi": None}),
        ("#0.1..0.7", {"0.1": 1, "0.7": 1, "0.71": 0}),
        ("#-5..-1", {"-5": 1, "0": 0}),
        ("=%50%a ~b", {"a": 1, "b": 0}),
        ("#=%0%5 =1..9", {"5": 0, "6": 1}),
        ("#0", {"0": 1, "1": 0}),
        ("#1e-7", {"0.0000001": 1, "1": 0}),
        ("#=1822:0 =%50%1822:2 ~#No.", {"1822": 1, "1824": 0.5, "1825": 0}),
    ],
)
def test_answers_are_marked_as_written(body, scores):
    assert gift(f"Q? {{{body}}}").scores(*scores) == list(scores.values())


def test_a_bank_of_every_kind_plays_through():
    quiz = gift(
        "// A comment\n$CATEGORY: $course$/top/Default for Y7/Rivers\nRead this first.\n\n"
        "The {=Nile ~Po} is in Egypt.\n::Next::Water is wet.{T}\n\n$CATEGORY: top/Towns\n\n"
        "Match. {=France -> Paris =Peru -> Lima = -> Oslo}\n\nDescribe your town. {}"
    )
    assert [section.title for section in quiz.activity.sections] == ["Rivers", "Towns"]
    assert [seen(text) for text in quiz.shown] == ["Read this first.", "The _____ is in Egypt."]
    quiz.say("Nile")
    assert quiz.say("True") == ["Correct.", "Match. France"]
    assert quiz.scores("Paris", "Lima", "Oslo") == [1, 0, 0]
    quiz.say("Paris"), quiz.say("Lima")
    assert quiz.answer("answered").feedback and quiz.state.step is None
    assert [note[:8] for note in quiz.left_out] == ["Line 10:"]


def test_markers_decide_how_text_is_read():
    quiz = gift('[html]<p dir\\="ltr">Is 2*3*4 <b>big</b>?</p><img src\\="@@PLUGINFILE@@/a.png">{=10<sup>2</sup> ~1}')
    assert "Is 2*3*4 <b>big</b>?" in render(quiz.step.question)
    assert list(quiz.step.choices) == ["10²", "1"]
    assert "stayed in Moodle" in quiz.left_out[0]
    assert "<li>*a*</li>" in render(gift("[html]<ul><li>*a*</li></ul>{T}").step.question)
    marked = gift(r"[markdown]**Say** `\{\{username\}\}`{T}").shown[0]
    assert "<strong>" in render(marked) and seen(marked) == "Say {{username}}"
    assert "<math" in render(gift(r"Is \(x^2\) even?{T}").step.question)


@pytest.mark.parametrize(
    ("entry", "why"),
    [
        ("A {1:SHORTANSWER:=x} b", "Cloze"),
        ("Open {=a ~b", "exactly one {"),
        ("None {~a ~b}", "no answer is marked"),
        ("Sum {#ten}", "not a number"),
        ("Same {=a ~a}", "given twice"),
        ("{=a ~b}", "no question text"),
    ],
)
def test_a_faulty_entry_is_listed_and_its_neighbours_are_kept(entry, why):
    quiz = gift(f"One {{T}}\n\n{entry}\n\nTwo {{F}}")
    [note] = quiz.left_out
    assert note.startswith("Line 3: ") and why in note
    quiz.finish("True", "False")


@seeded
@given(awkward)
def test_text_is_shown_as_it_was_written(text):
    cell = text.replace('"', '""')
    quiz = Quiz("q.csv", f'Question,Correct,Wrong,Feedback\n"{cell}","{cell}",zzz,"{cell}"')
    plain = " ".join(text.split())
    assert seen(quiz.shown[0]) == plain
    assert quiz.say(plain) == ["Correct.", plain]


@seeded
@given(awkward.filter(lambda text: not re.search(r"\\[(\[]|\$\$", text)))
def test_escaped_gift_text_is_shown_as_it_was_written(text):
    written = re.sub(r"[\\~=#{}:]", r"\\\g<0>", text).replace("\n", r"\n")
    quiz = gift(f"::T::{written}{{=a#{written} ~b}}")
    assert [seen(quiz.shown[0]), *quiz.say("a")] == [" ".join(text.split())] * 2


@seeded
@given(
    st.lists(st.sampled_from([*SIGNS, "Q {", "=a", "~b", "%50%", "->", "[html]", "[markdown]", "\nA. ", "\nB) b"])),
    st.sampled_from([("q.gift", "}"), ("q.aiken", "\nANSWER: B")]),
)
def test_any_text_gives_a_clean_activity_or_a_refusal(pieces, kind):
    with suppress(NotImportable):
        assert Quiz(kind[0], "".join(pieces) + kind[1]).shown


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_aiken_keeps_good_questions_and_lists_the_rest(encoding):
    text = (
        "Week 3\n\nCafé means?\nA. Coffee\nB. Tea\nANSWER: A\nNo key?\nA) x\nB) y\n\n"
        "Two lines,\nthen evens?\na) 2\nb) 3\nc) 4\nAnswer: a, c\n\nBad key?\nA. x\nB. y\nANSWER: E\n"
    )
    quiz = Quiz("week.txt", text.replace("\n", "\r\n").encode(encoding))
    assert [note.partition(":")[0] for note in quiz.left_out] == ["Line 1", "Line 7", "Line 18"]
    assert quiz.shown == ["Café means?"]
    assert quiz.say("Coffee") == ["Correct.", "Two lines, then evens?"]
    quiz.finish("2\n4")


def test_other_files_are_left_to_be_read_as_activities():
    assert convert("a.yaml", b"Q {T}") is None
    assert convert("a.txt", b"sections:\n  - transitions: {}\n") is None
    assert convert("a.txt", b"A shopping list") is None
    assert convert("my_quiz.TXT", b"Q {T}").title == "My quiz"


def test_too_many_questions_are_refused():
    with pytest.raises(NotImportable, match="more than"):
        convert("a.gift", b"Q {T}\n\n" * 2001)


@pytest.mark.parametrize(
    ("suffix", "answers"),
    [("csv", ["Nile", "Rhine\nPo", "Donau", "2.5"]), ("gift", ["Nitrogen", "99", "True"]), ("aiken", ["Mercury"])],
)
def test_the_manuals_examples_play(suffix, answers):
    manual = (Path(__file__).parents[2] / "docs/importing.md").read_text(encoding="utf-8")
    quiz = Quiz(f"example.{suffix}", re.search(f"```{suffix}\n(.*?)```", manual, re.DOTALL)[1])
    assert quiz.left_out == []
    quiz.finish(*answers)
