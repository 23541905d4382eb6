"""The courses that come with the site."""

from django.conf import settings

from mastery.exchange import import_course
from mastery.models import Course

DEMONSTRATED = "fractions"


def load() -> None:
    """Publish them once for each data directory, so that one which was deleted does not come back."""
    loaded = settings.DATA_DIR / "sample-courses-loaded"
    if not loaded.exists():
        for outline in sorted(settings.FIXTURES_DIR.glob("courses/*/course.yaml")):
            if not Course.objects.filter(slug=outline.parent.name).exists():
                import_course(outline.parent, None, slug=outline.parent.name)
        loaded.touch()
