"""The sources that are kept with a course. Only their text is stored."""

from collections import defaultdict
from dataclasses import replace

from django.db import transaction
from django.utils.translation import gettext as _

from activities import versions
from activities.format.templates import keys_used
from mastery.models import Course, Passage, Source
from mastery.sources.documents import Document, Excerpt, Unreadable
from mastery.sources.limits import MAX_SOURCES
from mastery.sources.passages import Paragraph, gather
from mastery.sources.plain import markdown_paragraphs


@transaction.atomic
def add(course: Course, document: Document) -> Source:
    """It replaces one of the same name, so that a citation means one thing."""
    Course.objects.select_for_update(no_key=True).get(pk=course.pk)
    if course.sources.exclude(name=document.name).count() >= MAX_SOURCES:
        raise Unreadable(_("A course can have %d sources. Remove one first.") % MAX_SOURCES)
    source, _new = Source.objects.update_or_create(
        course=course, name=document.name, defaults={"pages": document.pages}
    )
    source.passages.all().delete()
    Passage.objects.bulk_create(
        Passage(source=source, position=position, page=passage.page, heading=passage.heading, text=passage.text)
        for position, passage in enumerate(document.passages)
    )
    return source


def documents_of(course: Course) -> list[Document]:
    stored = Passage.objects.filter(source__course=course).values_list("source__name", "page", "heading", "text")
    passages = defaultdict(list)
    for row in stored:
        passages[row[0]].append(Excerpt(*row))
    return [Document(source.name, source.pages, passages[source.name]) for source in course.sources.all()]


def teaching_material(course: Course) -> list[Document]:
    """The sources, and what the published course's activities tell every student."""
    published = course.parts.filter(activity__published__isnull=False)
    lessons = [
        _told(title, version) for title, version in published.values_list("activity__title", "activity__published")
    ]
    return documents_of(course) + [lesson for lesson in lessons if lesson.passages]


def _told(title: str, version_id: int) -> Document:
    sections = versions.load(version_id).activity.sections
    paragraphs: list[Paragraph] = []
    for section in sections:
        paragraphs.append(Paragraph(section.title, 1))
        for step in section.steps:
            for block in step.content_blocks:
                if not block.show_if and not keys_used(block.text):
                    paragraphs += markdown_paragraphs(block.text)
            # What follows a question in its section may well give the answer.
            if step.question:
                break
    passages = gather(title, paragraphs)
    return Document(title, passages[-1].page if passages else 0, [replace(each, page=0) for each in passages])
