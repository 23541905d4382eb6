import html
import re
from concurrent.futures import ThreadPoolExecutor
from io import BytesIO
from unittest.mock import patch

from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from activities import engine
from activities.format import read_activity, templates
from activities.grading.model_answer import given_in
from activities.grading.roles import roles_of
from activities.media.kinds import names_in
from activities.rendering import render
from mastery.definition import SkillEntry
from mastery.drafting import charts
from mastery.drafting.brief import Brief
from mastery.drafting.composing import compose, faults, key_of, part_at
from mastery.drafting.lesson import Chart, Lesson, Point, Question, Quotation, WrongAnswer

SKILL = SkillEntry(id="rain", title="Why it rains", summary="Explain rain.")
CHART = Chart(title="Rain", unit="mm", points=[Point(label="$\\bad{x$", value=-3), Point(label="May", value=40)])
CHOICE = Question(
    text="What are clouds made of?",
    answer="Droplets",
    wrong=[WrongAnswer(text="Smoke", misconception="Clouds come from fires"), WrongAnswer(text="no")],
    hint="Think of fog.",
    solution="Vapour condenses into droplets.",
)
OWN_WORDS = Question(text="Why do puddles dry?", answer="The water evaporates into the air.", choices=False)
LESSON = Lesson(
    explanation=["Warm air rises and cools."],
    quotations=[Quotation(text="Cool air holds less vapour.", cite="rain.pdf, p. 3")],
    questions=[OWN_WORDS.model_copy(update={"probe": "construct"}), CHOICE],
)
NAMES = templates.Names({"key": "LEAK"}, {"username": "LEAK"})
PIECES = [
    *"\n\n  \t\\`*_$#>|-=:{}[]()<&~!'\"\x00\x85\u2028",
    *["{{username}}", "{{metadata.key}}", "metadata.key", "{% if x %}", "{{else}}", "media/a.png", "word", "1.", "yes"],
    *["![a](http://example.org/a.png)", "[a](b)", "<http://example.org>", "<img src=a>", "&amp;", "\n---\n", "```"],
    *["\npre_script: x\n", "`", "`", "**", "`<img src=a>`", "`$a`", "`{{username}}`", "\n```\n"],
]
texts = st.lists(st.sampled_from(PIECES), max_size=7).map(lambda pieces: "".join([*pieces, "z"]))


def steps_of(lesson):
    return read_activity(compose(lesson, SKILL, Brief())[0]).activity.steps


def shown(markdown):
    page = render(templates.for_players(markdown, NAMES))
    return set(re.findall(r"<(\w+)", page)), html.unescape(re.sub("<[^>]*>", "", page))


def letters(text):
    return re.sub("[\\s\x00\u2060`*]", "", text)


def test_a_lesson_becomes_a_sound_activity_with_its_probe_last():
    source, files = compose(LESSON, SKILL, Brief())
    activity = read_activity(source).activity
    assert (faults(source), files, activity.sections[0].skill) == ([], {}, "rain")
    assert [key.split(":")[1] for key in activity.steps] == ["explanation", "question_2", "question_1", "finish"]
    assert "rain.pdf, p. 3" in activity.steps["lesson:explanation"].content_blocks[1].text
    step = activity.steps[key_of(1)]
    assert [engine.decide_by_rule(step, said) for said in ("droplets", "no")] == ["correct", "incorrect"]
    assert step.transitions[engine.decide_by_rule(step, "Smoke")].misconception == "Clouds come from fires"
    assert step.shuffle


def test_own_words_are_compared_with_the_model_answer():
    step = steps_of(LESSON)[key_of(0)]
    assert given_in(step.tokens_for_ai, roles_of(step, step.buckets)) == OWN_WORDS.answer


def test_redoing_a_question_changes_only_its_step():
    before = steps_of(LESSON)
    after = steps_of(LESSON.model_copy(update={"questions": [LESSON.questions[0], OWN_WORDS]}))
    changed = [key for key in before if before[key] != after[key]]
    assert [part_at(LESSON, key) for key in changed] == [1]
    assert [part_at(LESSON, key) for key in ("lesson:finish", "lesson:chart", "question_3")] == [None] * 3


def test_code_and_bold_are_shown_as_such():
    text = "**Note:** `echo $a <b> $c` costs $1, and 2**3 is not 3**2.\n```bash\n  ls *.md # <i>\n```"
    page = render(steps_of(Lesson(explanation=[text], questions=[CHOICE]))["lesson:explanation"].content_blocks[0].text)
    assert "<strong>Note:</strong> <code>echo $a &lt;b&gt; $c</code> costs $1, and 2**3 is not 3**2." in page
    assert ">  ls *.md # &lt;i&gt;\n</code></pre>" in page


def test_fixed_phrases_are_in_the_lessons_language():
    spanish = Lesson(
        explanation=["El aire que sube se enfría y el vapor se condensa en las nubes."], questions=[CHOICE]
    )
    assert steps_of(spanish)[key_of(0)].transitions["correct"].content_blocks[0].text.startswith("Sí.")
    assert steps_of(LESSON)[key_of(0)].transitions["correct"].content_blocks[0].text.startswith("Yes.")


def test_only_a_fallback_is_marked():
    assert compose(LESSON, SKILL, Brief(), fallback=True)[0].startswith("# Fallback")
    assert "Fallback" not in compose(LESSON, SKILL, Brief())[0]


def test_faults_are_found():
    assert faults(compose(Lesson(questions=[CHOICE.model_copy(update={"text": " "})]), SKILL, Brief())[0])
    assert faults(compose(Lesson(questions=[CHOICE.model_copy(update={"answer": " "})]), SKILL, Brief())[0])
    source = compose(LESSON, SKILL, Brief())[0]
    assert faults(source.replace("lesson:question_2", "lesson:nowhere"))
    assert "may not run code" in faults(source.replace("shuffle: true", "pre_script: x = 1"))[-1]


@settings(max_examples=60, derandomize=True, deadline=None, database=None)
@given(texts, texts)
def test_a_models_text_stays_text(text, other):
    wrong = [WrongAnswer(text=f"{other}2", misconception=text)]
    asked = Question(text=text, answer=text, wrong=wrong, hint=text, solution=text, cite=other)
    lesson = Lesson(
        explanation=[text],
        quotations=[Quotation(text=text, cite=other)],
        chart=Chart(title=text, unit=other, cite=other, points=[Point(label=text, value=1)]),
        questions=[asked, asked.model_copy(update={"choices": False})],
    )
    with patch.object(charts, "draw", lambda chart: b""):
        source, files = compose(lesson, SkillEntry(id="s", title=text, summary=other), Brief())
    reading = read_activity(source)
    assert (list(reading.errors), list(reading.warnings), names_in(source)) == ([], [], list(files))
    assert not reading.activity.has_scripts
    explanation, chart, *questions, _finish = reading.activity.steps.values()
    written = [block.text for block in explanation.content_blocks]
    for step in questions:
        written += [
            step.question,
            step.solution,
            step.hints[0].text,
            step.transitions["correct"].content_blocks[0].text,
        ]
        assert "LEAK" not in templates.for_model(step.tokens_for_ai, NAMES)
    for tags, words in map(shown, written):
        assert tags <= {"p", "br", "blockquote", "code", "pre", "strong"}
        assert letters(text) in letters(words)
    picture, table = (shown(block.text) for block in chart.content_blocks)
    assert picture[0] - {"code", "strong"} == {"h3", "p", "img"}
    assert table[0] - {"code", "strong"} == {"table", "thead", "tbody", "tr", "th", "td", "p"}
    assert letters(text).replace("|", "¦") in letters(table[1])


def test_charts_are_the_same_from_any_thread_and_labels_are_not_formulas():
    kinds = [CHART.model_copy(update={"kind": kind}) for kind in ("bar", "line")]
    with ThreadPoolExecutor(4) as pool:
        bar, line, *again = pool.map(charts.draw, kinds * 2)
    assert [bar, line] == again
    assert Image.open(BytesIO(bar)).convert("RGBA").getpixel((0, 0)) == (255, 255, 255, 255)
    assert charts.file_name(kinds[0]) != charts.file_name(kinds[1])
    assert "Highest: May, 40 mm." in charts.description(CHART)
    assert charts.labels(Chart(title="", points=[Point(label="東京", value=1)])) is None
