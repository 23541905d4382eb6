import pytest

from bench.mock_model import MockModel
from mastery.drafting import choosing, confirming, writing
from mastery.drafting.brief import Brief
from mastery.drafting.grounding import Fact
from mastery.sources.reading import Excerpt
from mastery.tests.test_writing import SKILL, question

SUN = Fact("The Sun raises smaller tides than the Moon, because it is so much farther away.", "tides.md, p. 1")
NEAP = Fact("At the quarter moons they pull at right angles, giving weak neap tides.", "tides.md, p. 1")


@pytest.fixture
def judged(monkeypatch):
    """How far a claim that ends with each key follows. A key may name its premise too."""
    verdicts = {}

    def follows(premise, claim):
        for key, verdict in verdicts.items():
            wanted, ending = key if isinstance(key, tuple) else (premise, key)
            if premise == wanted and claim.endswith(ending):
                return verdict
        return 0

    monkeypatch.setattr(confirming, "follows", follows)
    return verdicts


def facts_in(text):
    return {fact.text for fact in choosing.key_facts([Excerpt("a.md", 1, "", text)], "Tides", 9, 9)}


def test_a_sentence_that_leans_on_the_last_is_kept_with_it_or_not_at_all():
    first = "The Moon pulls the nearest water most strongly of all."
    second = "This stretches the oceans into two great bulges of water."
    assert facts_in(f"{first} {second}") == {f"{first} {second}"}
    assert facts_in(second) == set()


@pytest.mark.parametrize(
    "text",
    [
        "Tides are strongest at the equinoxes (see Section 4 for the reason).",
        "The tides are a powerful and fascinating part of nature.",
        "Fundy | the greatest tides of all | sixteen metres in the spring.",
        "Passed by Congress September 25, 1789.",
    ],
)
def test_pointers_praise_and_debris_are_not_facts(text):
    assert facts_in(text) == set()


@pytest.mark.parametrize(("listing", "code"), [("```r\nx <- c(1, 2)\n```", "x <- c(1, 2)"), ("> x <- 1", "> x <- 1")])
def test_a_listing_is_an_example_and_no_part_of_a_fact(listing, code):
    lead, after = "To set up a vector of numbers, use the command", "A lone number is a vector whose length is one."
    text = f"{lead}\n{listing}\n{after}"
    assert list(choosing.examples([Excerpt("a.md", 1, "", text)])) == [f"{lead}:\n\n```\n{code}\n```"]
    assert facts_in(text) == {after}


def test_what_is_not_confirmed_or_leaves_much_out_is_told_in_the_sources_words(judged):
    plain, false = (
        "The Sun is much farther away than the Moon, so raises smaller tides.",
        "Neap tides are the strongest.",
    )
    judged.update({plain: 1, "Neap tides are weak.": 1})
    assert confirming.retold([f"{false} {plain}"], [SUN, NEAP]) == [f"{plain} {NEAP.text}"]
    assert confirming.retold(["Neap tides are weak."], [NEAP]) == [NEAP.text]


def test_a_key_must_follow_from_the_fact_and_a_reason_must_be_its_reason(judged):
    assert "goes beyond" in confirming.of_answer(question(answer="It is much farther away"), SUN)[0]
    judged.update({"It is much farther away": 1, "It raises smaller tides": 1})
    assert confirming.of_answer(question(answer="It is much farther away"), SUN) == []
    assert "as the reason" in confirming.of_answer(question(answer="It raises smaller tides"), SUN)[0]


def test_a_wrong_answer_must_be_false_by_its_fact_and_true_by_no_other(judged):
    judged.update({(NEAP.text, "Right angles"): 1, "Right angles": -1, "It is near": -1})
    asked = question(wrong=["It is near", "It is hot", "Right angles"])
    assert [each.text for each in confirming.trimmed(asked, SUN, [NEAP]).wrong] == ["It is near"]


@pytest.mark.parametrize(("hint", "kept"), [("Think about distance.", True), ("It predicts eclipses.", False)])
def test_a_hint_may_not_make_a_claim(judged, hint, kept):
    assert bool(confirming.trimmed(question().model_copy(update={"hint": hint}), SUN, []).hint) is kept


def test_a_lesson_of_which_nothing_is_confirmed_is_a_fallback(judged, monkeypatch, settings, db):
    monkeypatch.setattr(confirming, "applies", lambda language: True)
    with MockModel() as mock:
        settings.MODELS = mock.settings
        assert writing.write(SKILL, Brief()).how == "fallback"
        monkeypatch.setattr(confirming, "applies", lambda language: False)
        assert writing.write(SKILL, Brief()).how == "first"
