"""Which student each row is. A wrong match hands one child's work to another, so doubt means no match."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import TypeVar

from django.utils.translation import gettext as _

from people.rosters.reading import BadRoster, Listed, name_key, number_key

# Shorter numbers are often places in a register, which every class has.
SCHOOL_WIDE_DIGITS = 4


@dataclass(eq=False)
class Known:
    id: int
    name: str
    email: str
    number: str
    on_roster: bool = True
    in_other_classes: bool = False
    # The importer teaches every class that they are in.
    ours: bool = True
    details: dict[str, str] = field(default_factory=dict)


Person = TypeVar("Person", Listed, Known)
Matches = dict[Listed, Known]


def match(rows: Sequence[Listed], members: Sequence[Known], outsiders: Sequence[Known]) -> Matches:
    """In the class by number, then email, then name. Outside it, the name and one of the others must both agree."""
    found: Matches = {}

    def pair(people: Iterable[Known], key: Callable[..., Hashable], fits: Callable[[Listed, Known], bool]) -> None:
        if len(found) == len(rows):
            return
        taken = set(found.values())
        free = _grouped((person for person in people if person not in taken), key)
        for shared, group in _grouped((row for row in rows if row not in found), key).items():
            if len(group) == 1 and len(fitting := [one for one in free.get(shared, []) if fits(group[0], one)]) == 1:
                found[group[0]] = fitting[0]

    listed_names, member_names = set(map(_name, rows)), set(map(_name, members))
    renumbered: set[Known] = set()

    def has_this_number(row: Listed, member: Known) -> bool:
        if _name(row) == _name(member) or (row.email and row.email == member.email):
            return True
        moved = _name(row) in member_names or _name(member) in listed_names
        if moved or (member.in_other_classes and not _school_wide(member)):
            renumbered.add(member)
            return False
        return True

    def numbers_allow(row: Listed, member: Known) -> bool:
        is_another_register = member.in_other_classes and not _school_wide(member)
        return not _differ(_number(row), _number(member)) or member in renumbered or is_another_register

    pair(members, _number, has_this_number)
    pair(members, _email_and_name, lambda row, member: True)
    pair(members, _email, numbers_allow)
    # Anyone can type a name, so a guest never becomes a listed student that way.
    listed = [member for member in members if member.on_roster]
    pair(listed, lambda one: (_name(one), *sorted(one.details.items())) if one.details else None, numbers_allow)
    pair(listed, _name, numbers_allow)
    _pair_namesakes(rows, listed, found, numbers_allow)
    # A teacher can print a student's card, which would open that student's work in every class.
    ours = [one for one in outsiders if one.ours]
    pair(ours, _email_and_name, lambda row, one: not _differ(_school_wide(row), _school_wide(one)))
    pair(
        ours,
        lambda one: _school_wide(one) and (_school_wide(one), _name(one)),
        lambda row, one: not _differ(row.email, one.email),
    )
    return found


def _pair_namesakes(
    rows: Sequence[Listed], members: Sequence[Known], found: Matches, fits: Callable[[Listed, Known], bool]
) -> None:
    """Rows with nothing but a shared name keep their order, so that importing twice changes nothing."""
    taken = set(found.values())
    free = _grouped((member for member in members if member not in taken), _name)
    for name, group in _grouped((row for row in rows if row not in found), _name).items():
        people = [member for member in free.get(name, []) if any(fits(row, member) for row in group)]
        if not people:
            continue
        if len(group) < len(people) or any(member.email or member.number for member in people):
            problem = _(
                "Row %(row)d: more than one student is called %(name)s, and the file does not say which this is. "
                "Give the number or email address that the class already has for each."
            )
            raise BadRoster(problem % {"row": group[0].row, "name": group[0].name})
        found.update(zip(group, people, strict=False))


def _grouped(people: Iterable[Person], key: Callable[..., Hashable]) -> dict[Hashable, list[Person]]:
    groups = defaultdict(list)
    for person in people:
        if value := key(person):
            groups[value].append(person)
    return groups


def _differ(one: str, other: str) -> bool:
    return bool(one and other and one != other)


def _name(person: Listed | Known) -> str:
    return name_key(person.name)


def _number(person: Listed | Known) -> str:
    return number_key(person.number)


def _school_wide(person: Listed | Known) -> str:
    return _number(person) if len(person.number) >= SCHOOL_WIDE_DIGITS else ""


def _email(person: Listed | Known) -> str:
    return person.email


def _email_and_name(person: Listed | Known) -> Hashable:
    return person.email and (person.email, _name(person))
