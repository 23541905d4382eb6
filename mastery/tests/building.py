"""A small course whose answers need no model: "yes" is right, "no" is wrong, and "bigger" is a misconception."""

import yaml

from activities import publishing as activities
from mastery import publishing
from mastery.definition import ActivityEntry, Outline, SkillEntry

MISCONCEPTION = "A bigger denominator makes a bigger fraction"


def question(step_id, following, **more):
    return {
        "step_id": step_id,
        "title": f"Question {step_id}",
        "question": f"Is {step_id} so?",
        "buckets": ["correct", "incorrect", "bigger_is_more"],
        "match": {"correct": ["yes"], "incorrect": ["no"], "bigger_is_more": ["bigger"]},
        "hints": [{"attempt": 1, "text": f"A hint for {step_id}.", "counts_as_attempt": True}],
        "solution": f"The solution to {step_id}.",
        "transitions": {
            "correct": {"content_blocks": ["Right."], "next_section_and_step": following},
            "incorrect": {"content_blocks": ["Not quite."]},
            "bigger_is_more": {"misconception": MISCONCEPTION, "content_blocks": ["More parts are smaller parts."]},
        },
        **more,
    }


def source(name, steps):
    """An activity of one section, `name`, which is also its skill. `steps` gives each step's id and further keys."""
    targets = [f"{name}:{step_id}" for step_id in list(steps)[1:]] + ["end"]
    asked = [question(step_id, target, **more) for (step_id, more), target in zip(steps.items(), targets, strict=True)]
    section = {"section_id": name, "title": name.title(), "skill": name, "steps": asked}
    return yaml.safe_dump({"title": name.title(), "sections": [section]}, sort_keys=False)


HALVES = source(
    "halves",
    {
        "q1": {"level": "understand"},
        "q2": {},
        "q3": {},
        "q4": {},
        "q5": {"level": "analyse"},
        "p_apply": {"probe": "apply"},
        "p_understand": {"probe": "understand"},
        "p_construct": {"probe": "construct"},
    },
)
THIRDS = source("thirds", {"t1": {}, "t2": {}, "t3": {}})


def small_course(owner):
    """Two skills, each with an activity of its name. Only the activity Halves is required."""
    halves, thirds = (activities.publish(text, owner=owner).activity for text in (HALVES, THIRDS))
    outline = Outline(
        title="Fractions",
        skills=[
            SkillEntry(id="halves", title="Halves", criticality="critical"),
            SkillEntry(id="thirds", title="Thirds", prerequisites=["halves"]),
        ],
        activities=[
            ActivityEntry(id="halves", slug=halves.slug),
            ActivityEntry(id="thirds", slug=thirds.slug, required=False),
        ],
    )
    course = publishing.create(outline, owner)
    publishing.publish(course, owner)
    return course
