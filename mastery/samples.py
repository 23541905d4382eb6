"""The courses that come with the site."""

from django.conf import settings

from mastery.exchange import import_course
from mastery.models import Course
from people.database import once

DEMONSTRATED = "fractions"


def load() -> None:
    """Publish them once, so that one which was deleted does not come back."""
    once("sample courses", _publish)


def _publish() -> None:
    for outline in sorted(settings.FIXTURES_DIR.glob("courses/*/course.yaml")):
        if not Course.objects.filter(slug=outline.parent.name).exists():
            import_course(outline.parent, None, slug=outline.parent.name)
