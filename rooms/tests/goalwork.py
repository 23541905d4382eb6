"""Stands in for the drafting job, storing lessons that need no model."""

from mastery.drafting import composing
from mastery.drafting.brief import Brief, Plan, PlannedSkill
from mastery.drafting.lesson import Drafted, Lesson, Question, WrongAnswer
from rooms.drafting import keeping
from rooms.models import Goal

PROBES = (None, None, None, "apply", "understand", "construct")


def write(goal, keys=("wholes", "halves", "thirds"), written=None):
    """Each skill needs the one before it, but they are listed last first. "Yes" is always right."""
    skills = [
        PlannedSkill(id=key, title=key.title(), criticality="critical", prerequisites=list(keys[:place][-1:]))
        for place, key in enumerate(keys)
    ][::-1]
    drafting = goal.course.drafting
    keeping.outline(drafting.pk, Plan(title=goal.text, skills=skills))
    for row, skill in list(zip(drafting.skills.all(), skills, strict=True))[:written]:
        questions = [
            Question(text=f"Is {skill.id} {number} so?", answer="Yes", wrong=[WrongAnswer(text="No")], probe=probe)
            for number, probe in enumerate(PROBES)
        ]
        questions[0] = Question(text=f"What are {skill.id}?", answer="Equal parts", choices=False)
        lesson = Lesson(explanation=[f"All about {skill.id}."], questions=questions)
        keeping.activity(row, Drafted(lesson, *composing.compose(lesson, skill, Brief()), "first"))
    return Goal.objects.get(pk=goal.pk)
