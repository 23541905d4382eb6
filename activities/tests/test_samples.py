"""The sample activities are what teachers copy, so each is valid and plays as it says."""

import re
import sys

import pytest
from django.conf import settings

from activities.format import read_file
from activities.tests.script_activities import Player

needs_sandbox = pytest.mark.skipif(sys.platform != "linux", reason="the sandbox needs Linux")


def play(name):
    return Player((settings.FIXTURES_DIR / f"{name}.yaml").read_text())


@pytest.mark.parametrize("path", sorted(settings.FIXTURES_DIR.glob("*.yaml")), ids=lambda path: path.stem)
def test_a_sample_has_no_warning_and_describes_every_bucket(path):
    reading = read_file(path)
    assert [problem.describe(path.name) for problem in reading.problems] == []
    assert reading.activity.title and reading.activity.description
    for step in reading.activity.steps.values():
        if step.question and not step.code:
            assert re.findall(r"^- (\w+): ", step.tokens_for_ai, re.MULTILINE) == list(step.buckets)


def test_the_quiz_meets_mistakes_with_hints():
    player = play("averages-quiz")
    said = player.say("£5")
    assert "median" in said and "share it equally" in said
    assert "Share it among five" in player.say("hint")
    assert "Why is £10 misleading" in player.say("10.0")
    assert "anything near £10" in player.say("it seems fair", "wrong_mean_is_typical")
    player.say("the £30 pulls it up", "correct")
    assert "doubled in price" in player.say("The mean price")
    assert "```python" in player.say("The median price")
    assert "What to remember" in player.say("sort them", "correct")
    assert player.state.step is None


def test_the_quiz_moves_on_after_three_misses():
    player = play("averages-quiz")
    for answer in ("5", "50", "7"):
        assert player.state.step == "averages:mean"
        player.say(answer)
    assert player.state.step == "averages:explain"


@pytest.mark.parametrize(
    ("buckets", "ending"),
    [
        ("cottage talk_or_help boathouse take_both tower light_lamp", "summer job"),
        ("cottage snatch_key tower go_down boathouse take_oil tower light_lamp", "an apology"),
        ("boathouse take_flare cottage talk_or_help tower fire_flare", "Red sky at night"),
        ("cottage snatch_key tower ring_bell", "A close shave"),
        ("boathouse row_boat", "Brave but soaked"),
    ],
)
def test_the_story_reaches_each_ending(buckets, ending):
    player = play("lighthouse-story")
    for bucket in buckets.split():
        said = player.say("…", bucket)
    assert ending in said and said.count("Ending:") == 1
    assert player.state.step is None


def test_the_storys_door_needs_the_key_and_its_lamp_the_oil():
    player = play("lighthouse-story")
    for _ in range(5):
        assert "The door is locked" in player.say("tower")
    player.say("cottage")
    assert "You have the tower key" in player.say("Are you hurt?", "talk_or_help")
    assert "tank is empty" in player.say("tower")
    player.say("light it", "light_lamp")
    assert player.turn.blocked and player.state.step == "island:lamp_room"


@needs_sandbox
def test_the_games_clues_lead_to_the_chest():
    player = play("treasure-game")
    player.say("Show me the map")
    assert [picture.standing for picture in player.pictures] == [True]
    player.state.metadata["chest"] = [2, -3]
    assert "Steps to the chest: **7**" in player.say("(−4, -4)")
    assert "already dug" in player.say("minus 4, minus 4")
    assert "Splash" in player.say("5,0")
    assert "Digs left: **5**" in player.say("2 left and 1 up")
    assert "at (2, -3), on dig 2" in player.say("x = 2, y = -3")
    assert player.state.step is None


@needs_sandbox
def test_the_game_ends_with_the_last_dig():
    player = play("treasure-game")
    player.say("yes")
    player.state.metadata.update(chest=[4, 4], holes=[[0, y] for y in range(5)])
    assert "The tide comes in" in player.say("1 1")
    assert player.state.step is None
