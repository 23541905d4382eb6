"""The mistaken ideas that a class has shown most, with answers that show them."""

from collections import Counter
from dataclasses import dataclass, field

from django.db.models import Q

from mastery.models import Evidence, Item, Offering, Skill
from mastery.scoring import PASSING_SCORE
from people.models import Enrolment
from rooms.live.leading import bucket_label
from rooms.models import Answer

MOST_READ = 3000
SHOWN, EXAMPLES, CANDIDATES = 6, 3, 60
# A bucket named only with these says that an answer was wrong, but not how.
PLAIN_WORDS = frozenset(
    ["incorrect", "wrong", "answer", "partial", "partially", "correct", "understanding", "close", "other", "choice"]
)


@dataclass
class Example:
    answer: int
    text: str
    question: str


@dataclass
class Misconception:
    name: str
    named: bool  # by the activity's author; otherwise it is a wrong bucket's name
    skill: Skill
    students: set[int] = field(default_factory=set)
    answers: list[int] = field(default_factory=list)
    examples: list[Example] = field(default_factory=list)


def commonest(offering: Offering) -> tuple[list[Misconception], bool]:
    """By how many students showed each, and whether older wrong answers went unread."""
    current = Item.objects.filter(course=offering.course_id, skill__archived=False)
    items = {item.pk: item for item in current.select_related("skill")}
    enrolled = Enrolment.objects.filter(school_class=offering.school_class_id, status=Enrolment.Status.ACTIVE)
    students = set(enrolled.values_list("student", flat=True))
    wrong = Evidence.objects.filter(
        Q(score__lt=PASSING_SCORE) | ~Q(misconception=""),
        school_class=offering.school_class_id,
        item__in=items,
        superseded=False,
    )
    latest = list(wrong.order_by("-answer_id").values_list("answer_id", "learner", "item", "misconception")[:MOST_READ])
    unnamed = [answer for answer, _learner, _item, name in latest if not name]
    buckets = dict(Answer.objects.filter(pk__in=unnamed).values_list("pk", "bucket"))
    labels = {bucket: bucket_label(bucket) for bucket in set(buckets.values()) if _says_how(bucket)}

    found: dict[tuple[int, str], Misconception] = {}
    for answer, learner, item_id, name in latest:
        if learner in students and (label := name or labels.get(buckets.get(answer, ""))):
            item = items[item_id]
            if (key := (item.skill_id, label)) not in found:
                found[key] = Misconception(label, bool(name), item.skill)
            found[key].students.add(learner)
            found[key].answers.append(answer)
    shown = sorted(found.values(), key=lambda each: (-len(each.students), -len(each.answers), each.name))[:SHOWN]
    _add_examples(shown)
    return shown, len(latest) == MOST_READ


def _says_how(bucket: str) -> bool:
    return any(word not in PLAIN_WORDS and len(word) > 1 for word in bucket.casefold().split("_"))


def _add_examples(shown: list[Misconception]) -> None:
    wanted = [answer for each in shown for answer in each.answers[:CANDIDATES]]
    # An answer in two parts repeats an earlier message, which may have been hidden since.
    readable = Answer.objects.filter(pk__in=wanted, added="").exclude(message__hidden=True)
    texts = {pk: (text, asked) for pk, text, asked in readable.values_list("pk", "text", "step__question")}
    for each in shown:
        examples: dict[tuple[str, str], Example] = {}
        times: Counter[tuple[str, str]] = Counter()
        for pk in filter(texts.__contains__, each.answers[:CANDIDATES]):
            text, asked = texts[pk]
            key = (" ".join(text.casefold().split()), asked)
            examples.setdefault(key, Example(pk, text, asked))
            times[key] += 1
        each.examples = [examples[key] for key, _times in times.most_common(EXAMPLES)]
