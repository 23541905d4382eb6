from django import template
from django.db.models import QuerySet
from django.db.models.functions import Lower

from mastery.models import Course, Offering
from people.models import SchoolClass, User
from rooms.courses.access import offerings_taught_by
from rooms.courses.setting import OfferForm

register = template.Library()


@register.simple_tag
def offerings_of_course(teacher: User, course: Course) -> QuerySet[Offering]:
    found = offerings_taught_by(teacher).filter(course=course).select_related("school_class", "course")
    return found.order_by("closed", Lower("school_class__name"))


@register.simple_tag
def offerings_of_class(school_class: SchoolClass) -> QuerySet[Offering]:
    """For a page that has already checked that its reader teaches the class."""
    return school_class.offerings.select_related("course").order_by("closed", Lower("course__title"))


@register.simple_tag
def offer_form(teacher: User, course: Course) -> OfferForm:
    """For the classes that do not have it yet."""
    form = OfferForm(teacher, None, {})
    form.classes = form.classes.exclude(offerings__course=course)
    form.fields["school_class"].queryset = form.classes  # type: ignore[attr-defined]
    return form
