"""Feedback requests and the run's language."""

from pathlib import Path

import pytest

from activities import engine
from activities.tests.playing import ONWARD, Run, ask, play

MARKET = (Path(__file__).parent / "activities/market.yaml").read_text().replace("probability: 0.2", "probability: 0")


def at_the_stall(**world):
    return Run(MARKET, **world).answer("named", "Ada")


@pytest.mark.parametrize(
    ("own", "step", "given"),
    [
        ({}, {}, []),
        ({"ai_feedback": {}}, {}, ["incorrect"]),
        ({"ai_feedback": {"tokens_for_ai": "T"}}, {"feedback_tokens_for_ai": "S"}, ["incorrect"]),
        ({}, {"feedback_tokens_for_ai": "S"}, ["incorrect", "off_topic"]),
        ({}, {"feedback_prompts": [{"name": "A", "tokens_for_ai": "P"}]}, ["incorrect", "off_topic"]),
    ],
)
def test_which_transitions_get_feedback(own, step, given):
    transitions = {"incorrect": own, "off_topic": {}, "set_language": {}}
    assert [name for name in transitions if play(ask(transitions, **step)).answer(name).feedback] == given


def test_prompts_are_filtered_labelled_and_ordered():
    run = at_the_stall().answer("buy", "An apple")
    porter, crier = run.feedback
    assert (porter.label, porter.request.answer) == ("Porter", None)
    assert (porter.request.metadata, porter.request.changed) == ({"bought": ["apple", "bag"]}, ["bought"])
    assert crier.request == engine.FeedbackRequest(
        system_prompt="",
        instructions=[f"Speak as the {run.metadata['stall']} seller.", "Call the hour.", "Be brief."],
        background="A village market. The player has 7 coins.",
        context="Good morning, Ada. **Haggle!**",
        question="What do you do?",
        answer="An apple",
        bucket="buy",
        metadata={"coins": 7, "basket": "bread,apple"},
        changed=["coins", "basket"],
        language="",
        model="MODEL_3",
    )
    assert [piece.label for piece in run.answer("buy").feedback] == ["Porter", "Banker", "Crier"]
    seller = run.answer("chat", "Hello").feedback[0]
    assert (seller.label, seller.request.answer, seller.request.system_prompt) == (
        "🧀 Seller",
        "Hello",
        "You are cheerful.",
    )
    assert run.answer("done").feedback == []
    assert engine.rubric(run.activity, run.state) == "A village market. The player has 4 coins."


@pytest.mark.parametrize(
    ("condition", "values", "skipped"),
    [
        ("all_null", {"a": None, "b": "None"}, True),
        ("all_null", {"a": "", "b": 0}, False),
        ("all_false", {"a": False, "b": "False"}, True),
        ("all_false", {"a": False, "b": 0}, False),
        ("all_true", {"a": True, "b": "true"}, True),
        ("all_true", {"a": True, "b": False}, False),
        ("all_true", {"other": False}, True),
    ],
)
def test_skip_conditions(condition, values, skipped):
    prompt = {"name": "A", "tokens_for_ai": "P", "metadata_filter": ["a", "b"], "skip_condition": condition}
    run = play(ask({"go": {"metadata_add": values}}, feedback_prompts=[prompt])).answer("go")
    assert (run.feedback == []) == skipped


def test_the_models_response_is_stored_once_it_exists():
    replies = iter(["The mill is sold.", "", "", ""])
    run = at_the_stall(write_feedback=lambda request: next(replies))
    assert [piece.text for piece in run.answer("buy").feedback] == [None, None]
    assert [piece.text for piece in run.answer("chat").feedback] == ["The mill is sold."]
    assert run.answer("chat").feedback == []
    assert (run.metadata["gossip"], run.metadata["heard"]) == ("The mill is sold.", ["The mill is sold."])
    assert not {"gossip", "heard"} & set(at_the_stall().answer("chat").metadata)


def test_a_language_is_named_once_and_survives_a_clear():
    asked = []

    def name_language(sentence):
        asked.append(sentence)
        return {"en español": "Spanish", "in English": "English"}.get(sentence, "")

    transitions = {
        "set_language": {"counts_as_attempt": False},
        "off_topic": {"metadata_clear": True, "ai_feedback": {}},
    }
    run = play(ask(transitions, content_blocks=["Intro"]), name_language=name_language)
    run.answer("set_language", "en español")
    assert run.turn.shown == [engine.Text("content", "Intro", "Spanish"), engine.Text("question", "Q?", "Spanish")]
    assert (run.metadata, run.turn.new_question) == ({"language": "en español"}, False)
    run.answer("off_topic")
    assert (run.shown, run.metadata, run.feedback[0].request.language) == (["Q?"], {}, "Spanish")
    assert asked == ["en español"]
    assert run.answer("set_language", "mumble").state.language == "Spanish"
    assert run.answer("set_language", "in English").state.language == ""


@pytest.mark.parametrize(
    ("stored", "language"), [({"dialect": "the-users-response"}, ""), ({"language": "Welsh"}, "Welsh")]
)
def test_set_language_leaves_an_authors_own_storing_alone(stored, language):
    run = play(ask({"set_language": {"metadata_add": stored}}), ONWARD).answer("set_language", "Python")
    assert (list(run.metadata), run.state.language) == (list(stored), language)
