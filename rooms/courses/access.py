"""Who may see a course as it was set for a class."""

from django.db.models import QuerySet

from mastery.models import Offering
from people.access import classes_reported_to, classes_studied_in, classes_taught_by
from people.models import User


def offerings_for(student: User) -> QuerySet[Offering]:
    """Those that are open in the classes that they attend."""
    classes = classes_studied_in(student).filter(archived=False)
    return Offering.objects.filter(school_class__in=classes, closed=False)


def offerings_taught_by(user: User) -> QuerySet[Offering]:
    return Offering.objects.filter(school_class__in=classes_taught_by(user))


def offerings_reported_to(user: User) -> QuerySet[Offering]:
    """Those whose results they may read and export."""
    return Offering.objects.filter(school_class__in=classes_reported_to(user))
