"""The placement quiz: one skill's probe after another. Its place is read from the answers, so it resumes anywhere."""

from graphlib import TopologicalSorter

from django.db.models import Q

from mastery import rule
from mastery.models import Skill
from rooms.courses import guiding, practice
from rooms.models import Goal, Run

ENOUGH_ANSWERS = 6  # No further skill is begun after this many.


def next_skill(goal: Goal) -> Skill | None:
    """None once they have skipped it, failed a skill, answered enough, or turned to a lesson or practice."""
    if goal.quiz_skipped or goal.offering is None:
        return None
    own = goal.offering.school_class_id
    runs = Run.objects.filter(Q(room__school_class=own) | Q(room__assignment__school_class=own))
    if runs.exclude(purpose=Run.Purpose.PROBE).exists():
        return None
    skills = {known.skill.key: known for known in guiding.skills_of(goal.offering, goal.learner)}
    answers = sum(known.mastery.answers for known in skills.values())
    for key in TopologicalSorter({key: known.skill.prerequisites for key, known in skills.items()}).static_order():
        known = skills[key]
        if known.mastered or not known.skill.has_probe:
            continue
        enough = answers >= ENOUGH_ANSWERS and known.mastery.state != rule.PROBING
        return None if enough or practice.why_no_probe(goal.learner, *known) else known.skill
    return None
