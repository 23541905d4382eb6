"""The file's checks and the engine agree on what completes an activity."""

from random import Random

import pytest

from activities import engine
from activities.format import END, read_activity

SOURCE = """
sections:
  - section_id: walk
    title: A walk
    steps:
      - step_id: gate
        title: The gate
        question: Go home?
        buckets: [home]
        transitions:
          home: {metadata_add: {activity_completed: VALUE}}
      - {step_id: field, title: The field, content_blocks: [You walk on.]}
"""


@pytest.mark.parametrize(
    ("value", "ends"), [("true", True), ('"true"', True), ('"True"', True), ('"false"', False), ("1", False)]
)
def test_a_step_leads_where_play_goes(value, ends):
    activity = read_activity(SOURCE.replace("VALUE", value)).activity
    world = engine.World(Random(0), run_script=None)
    heard = engine.hear(activity, engine.start(activity, world, "Ann").state, "Yes", "Ann", world)
    assert engine.apply(activity, heard, "home", world).entered == ([] if ends else ["walk:field"])
    assert activity.steps["walk:gate"].destinations == [END if ends else "walk:field"]
