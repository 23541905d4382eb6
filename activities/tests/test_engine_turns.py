"""Navigation, attempts, hints, random events and endings."""

import pytest

from activities import engine
from activities.engine.turns import NOT_YET, OUT_OF_ATTEMPTS
from activities.tests.playing import ONWARD, ask, play

QUIZ = {"correct": {}, "incorrect": {}}
SURE = {"probability": 1}


def to(target, **transition):
    return {"next_section_and_step": target} | transition


def test_content_steps_run_on_to_a_question():
    run = play(
        {"content_blocks": ["One", {"text": "Hidden", "show_if": {"k": 1}}, "Two"]} | to("s:c"),
        {"content_blocks": ["Skipped"]},
        ask(QUIZ, content_blocks=[{"text": "Hidden", "show_if": {"k": 1}}]),
    )
    assert (run.shown, run.turn.entered, run.state.step) == (["One\n\nTwo", "Q?"], ["s:a", "s:c"], "s:c")


@pytest.mark.parametrize("miss", [{}, to("s:a")])
def test_the_third_counted_stay_moves_on(miss):
    run = play(ask({"correct": {}, "incorrect": miss}, content_blocks=["Intro"]), ONWARD)
    assert [run.answer("incorrect").state.attempts for _ in range(2)] == [1, 2]
    assert (run.shown, run.turn.new_question, run.prompt.attempts_left) == (["Q?"], False, 1)
    run.answer("incorrect")
    assert (run.shown, run.state.step, run.state.attempts) == ([OUT_OF_ATTEMPTS, "Next?"], "s:b", 0)
    assert run.turn.new_question


@pytest.mark.parametrize(
    ("others", "step", "stays"),
    [
        ({"correct": {}}, {"max_attempts_per_step": "unlimited"}, True),
        ({"exit": {}}, {"max_attempts_per_step": 4}, False),
        ({"exit": {}, "nearly_correct": {}}, {}, False),
        ({"exit": {}}, {}, True),
        ({"left": {}, "right": to("end")}, {}, True),
        ({"left": {}}, {}, False),
    ],
)
def test_open_steps_never_run_out(others, step, stays):
    run = play(ask({"off_topic": {}} | others, **step), ONWARD)
    for _ in range(4):
        if run.state.step == "s:a":
            run.answer("off_topic")
    assert run.state.step == ("s:a" if stays else "s:b")


def test_a_transition_that_does_not_count_stays_for_free():
    run = play(ask({"look": {"counts_as_attempt": False}, "go": {}})).answer("look")
    assert (run.state.step, run.state.attempts, run.state.misses) == ("s:a", 0, 0)


def test_counters_in_templates_and_branches():
    counters = "{{current_attempt}} {{attempts_remaining}} {{max_attempts}}"
    miss = to([{"if": {"attempts_remaining": 1}, "goto": "end"}], content_blocks=[counters])
    run = play(ask({"incorrect": miss}, question=counters))
    assert run.shown == ["1 3 3"]
    assert (run.answer("incorrect").shown, run.turn.new_question) == (["1 2 3", "2 2 3"], False)
    assert (run.answer("incorrect").shown, run.state.step) == (["2 1 3"], None)


def test_blocks_come_again_only_when_they_change():
    steps = {"dig": to("s:a", metadata_add={"gold": "n+1"}), "off_topic": {}, "exit": {}}
    run = play(ask(steps, content_blocks=["Gold: {{gold}}"]))
    assert (run.answer("dig").shown, run.turn.new_question) == (["Gold: 1", "Q?"], True)
    assert run.answer("off_topic").shown == ["Q?"]


def test_hints_advance_with_each_miss():
    hints = [{"attempt": n, "text": f"Hint {n}", "counts_as_attempt": n > 1} for n in (1, 2, 3, 4)]
    steps = QUIZ | {"need_help": {"counts_as_attempt": False}, "off_topic": {"counts_as_attempt": False}}
    run = play(ask(steps, hints=hints, max_attempts_per_step=2), ONWARD)
    seen = [
        (run.answer(bucket).shown[0], run.state.attempts)
        for bucket in ("incorrect", "off_topic", "need_help", "incorrect", "incorrect")
    ]
    assert seen == [("Hint 1", 0), ("Q?", 0), ("Hint 2", 0), ("Hint 3", 1), (OUT_OF_ATTEMPTS, 0)]
    assert not run.turn.hinted


def test_answers_that_share_an_attempt_move_neither_counter():
    run = play(ask(QUIZ, hints=[{"attempt": 1, "text": "Hint", "counts_as_attempt": True}])).answer("incorrect")
    run.answer("incorrect", shares_attempt=True)
    assert (run.shown, run.state.attempts, run.state.misses) == (["Q?"], 1, 1)


def test_a_locked_door_runs_nothing():
    door = {"metadata_conditions": {"key": True}, "metadata_add": {"inside": True}, "content_blocks": ["In"]}
    run = play(ask({"open": door, "bat": {"metadata_add": {"bat": 1}}}, random_buckets={"bat": SURE})).answer("open")
    assert (run.shown, run.metadata, run.state.attempts, run.turn.blocked) == ([NOT_YET, "Q?"], {}, 0, True)


def test_branches_see_the_turns_changes_and_may_offer_nothing():
    branches = [{"if": {"n": 5}, "goto": "s:b"}, {"elif": {"n": 2}, "goto": "s:c"}]
    run = play(ask({"incorrect": to(branches, metadata_add={"n": "n+1"})}), ONWARD, ONWARD)
    assert [run.answer("incorrect").state.step for _ in range(2)] == ["s:a", "s:c"]


def test_random_events_follow_the_player_in_order_and_the_last_offer_wins():
    steps = {
        "go": to("s:b", content_blocks=["go"]),
        "late": {"metadata_conditions": {"wet": True}, "content_blocks": ["late"]},
        "storm": to("s:c", metadata_add={"wet": True}, content_blocks=["storm"]),
        "early": {"metadata_conditions": {"wet": True}, "content_blocks": ["early"]},
        "never": {"content_blocks": ["never"]},
    }
    chances = {"early": SURE, "storm": SURE, "late": SURE, "never": {"probability": 0}}
    step = ask(steps, random_buckets=chances, tokens_for_ai="Use storm for rain; nevertheless go on.")
    run = play(step, ONWARD, ONWARD)
    assert run.prompt.question.buckets == ["go", "storm"]
    assert (run.answer("go").shown, run.state.step) == (["go", "storm", "late", "Next?"], "s:c")
    assert play(step, ONWARD, ONWARD).answer("storm").shown.count("storm") == 1


def test_an_event_has_no_say_in_attempts():
    run = play(ask(QUIZ | {"gust": {"counts_as_attempt": False}}, random_buckets={"gust": SURE}))
    assert run.answer("incorrect").state.attempts == 1


@pytest.mark.parametrize(
    ("value", "target", "step", "succeeded"),
    [(True, None, None, True), ("true", None, None, True), (True, "s:b", "s:b", True), (False, None, "s:a", False)],
)
def test_activity_completed(value, target, step, succeeded):
    transition = {"metadata_add": {"activity_completed": value}} | (to(target) if target else {})
    run = play(ask({"off_topic": transition}), ONWARD).answer("off_topic")
    assert (run.state.step, run.state.succeeded) == (step, succeeded)


def test_an_earlier_success_does_not_end_a_later_step():
    first = ask({"go": to("s:b", metadata_add={"activity_completed": True})})
    assert play(first, ONWARD, ONWARD).answer("go").answer("go").state.step == "s:c"


def test_moving_on_cancelling_and_the_end():
    run = play(ask(QUIZ), ONWARD)
    assert run.keep(engine.move_on(run.activity, run.state, run.world)).prompt.progress == 0.5
    cancelled = engine.cancel(run.activity, run.state).state
    assert (cancelled.step, cancelled.cancelled) == (None, True)
    assert run.answer("go").prompt is None
    assert not engine.cancel(run.activity, run.state).state.cancelled
    with pytest.raises(engine.TurnFailed):
        run.answer("go")


def test_the_classifier_gets_only_what_its_instructions_name():
    known = {"tool_name": "saw", "level": 2, "shown": 3, "name": "Ada", "secret": 1}
    text = "Use tool_name, metadata.level and {{shown}}. Any name will do."
    second = ask(QUIZ, tokens_for_ai=text, content_blocks=["Hello {{username}}"], classifier_model="MODEL_2")
    question = play(ask({"go": {"metadata_add": known}}), second).answer("go").prompt.question
    assert question.metadata == {"tool_name": "saw", "level": 2, "shown": 3}
    assert (question.context, question.model) == ("Hello STUDENT_NAME", "MODEL_2")
