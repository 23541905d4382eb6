"""Where a learner stands in a course, and what they should do next. Plain data, for pages and for a tutor."""

from typing import NamedTuple

from django.utils.translation import gettext as _

from mastery import knowledge, rule
from mastery.models import Completion, Mastery, Offering, Skill
from people.models import User
from rooms.courses.parts import Task, tasks_of
from rooms.courses.practice import why_no_probe
from rooms.models import Run


class Known(NamedTuple):
    skill: Skill
    mastery: Mastery  # unsaved, if they have neither answered nor declared

    @property
    def place(self) -> str:
        return knowledge.place(self.mastery.state, self.mastery.mistaken)

    @property
    def mastered(self) -> bool:
        return self.mastery.state == rule.MASTERED

    @property
    def faded(self) -> bool:
        return rule.has_faded(self.mastery.state, self.mastery.estimate)


class Map(NamedTuple):
    learner: User
    skills: list[Known]
    tasks: list[Task]
    practising: Run | None  # the question that is open in their course room
    completion: Completion | None


class Next(NamedTuple):
    do: str  # activity, practice, probe, review, certificate or rest
    title: str
    why: str
    skill: Skill | None = None
    task: Task | None = None


def skills_of(offering: Offering, learner: User) -> list[Known]:
    stored = {each.skill_id: each for each in learner.masteries.filter(skill__course=offering.course_id)}
    blank = Mastery()
    skills = Skill.objects.filter(course=offering.course_id, archived=False)
    return [Known(skill, stored.get(skill.pk, blank)) for skill in skills]


def map_of(offering: Offering, learner: User) -> Map:
    """In a fixed number of queries."""
    course = offering.course_id
    open_runs = Run.objects.filter(
        room__course=course, room__school_class=offering.school_class_id, room__maker=learner, status=Run.Status.PLAYING
    )
    return Map(
        learner,
        skills_of(offering, learner),
        tasks_of(offering, learner),
        open_runs.exclude(purpose="").defer("state_json").first(),
        learner.completions.filter(course=course, withdrawn=False).first(),
    )


def next_step(course: Map) -> Next:
    """What is half done comes first, then what completing the course needs, then the rest."""
    if begun := _half_done(course):
        return begun
    owed = next((task for task in course.tasks if task.part.required and not task.passed and task.can_play), None)
    only_extras_left = all(known.mastered for known in course.skills if known.skill.critical)
    if not (owed and only_extras_left) and (learn := _towards_a_skill(course)):
        return learn
    if owed:
        why = _("You need to pass this activity to complete the course.")
        return Next("activity", owed.title, why, task=owed)
    if slipped := [known for known in course.skills if known.faded]:
        faded = min(slipped, key=lambda known: known.mastery.estimate).skill
        return Next("review", faded.title, _("You mastered this, but your latest answers slipped."), faded)
    if course.completion:
        return Next("certificate", _("You have completed this course"), _("Well done. Your certificate is ready."))
    if shut := next((task for task in course.tasks if task.part.required and not task.passed), None):
        return Next("rest", shut.title, _("You still need to pass this activity.") + " " + shut.why_shut)
    return Next("rest", _("Nothing to do just now"), _("You can practise any skill whenever you like."))


def _half_done(course: Map) -> Next | None:
    run = course.practising
    asked = next((known for known in course.skills if run and known.skill.pk == run.skill_id), None)
    probed = next((known for known in course.skills if known.mastery.state == rule.PROBING), None)
    if asked and run and run.purpose == Run.Purpose.PROBE:
        probed = asked
    elif probed and why_no_probe(course.learner, *probed):
        probed = None
    if probed:
        why = _("You are part of the way through testing out of this skill.")
        return Next("probe", probed.skill.title, why, probed.skill)
    if task := next((task for task in course.tasks if task.playing and task.can_play and not task.passed), None):
        return Next("activity", task.title, _("You have begun this. Carry on where you left off."), task=task)
    if asked and (asked.faded or not asked.mastered):
        return Next("practice", asked.skill.title, _("A practice question is waiting for your answer."), asked.skill)
    return None


def _towards_a_skill(course: Map) -> Next | None:
    nodes = [
        knowledge.Node(skill.key, skill.critical, skill.prerequisites, held.state, held.mistaken, held.estimate)
        for skill, held in course.skills
    ]
    chosen = knowledge.next_skill(nodes)
    if chosen is None or chosen[1] == "review":
        return None
    known = next(known for known in course.skills if known.skill.key == chosen[0])
    skill, why = known.skill, _why(known, course)
    if known.mastery.declared == "high" and not known.mastery.answers and not why_no_probe(course.learner, *known):
        return Next("probe", skill.title, _("You said that you know this. Show it in up to three questions."), skill)
    unplayed = [task for task in course.tasks if task.can_play and not task.played]
    if teaching := next((task for task in unplayed if skill.pk in task.skills), None):
        # An introduction teaches no skill, so nothing else would put it in its place.
        for task in unplayed[: unplayed.index(teaching)]:
            if task.part.required and not task.skills:
                return Next("activity", task.title, _("This comes next in the course."), task=task)
        if teaching.title != skill.title:
            why = _("It teaches “%s”.") % skill.title + " " + why
        return Next("activity", teaching.title, why, skill, teaching)
    return Next("practice", skill.title, why, skill)


def _why(known: Known, course: Map) -> str:
    if known.mastery.mistaken:
        return _("An answer showed a mix-up in this skill, and it is worth clearing up.")
    opened = [each.skill for each in course.skills if known.skill.key in each.skill.prerequisites and not each.mastered]
    if known.skill.critical:
        return _("You need this skill to complete the course.")
    if opened:
        return _("This skill leads on to “%s”.") % opened[0].title
    return _("You are ready for this skill.")
