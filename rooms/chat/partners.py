"""The models that a person may talk to in a room."""

from dataclasses import dataclass

from django.utils.translation import gettext as _

from activities.llm import drawing, endpoints
from rooms.access import Refused, Seat
from rooms.tutor import access as tutor


@dataclass(frozen=True)
class Partner:
    endpoint: endpoints.Endpoint
    draws: bool = False
    tutors: bool = False

    @property
    def value(self) -> str:
        if self.tutors:
            return tutor.TUTOR
        return f"{self.endpoint.name}:draw" if self.draws else self.endpoint.name

    @property
    def name(self) -> str:
        return drawing.model_of(self.endpoint) if self.draws else self.endpoint.model

    @property
    def sees(self) -> bool:
        """Whether a picture is worth sending. No server says beforehand that it can read one."""
        return not (self.draws or self.tutors or self.endpoint.builtin)


def everyone() -> dict[str, Partner]:
    configured = endpoints.configured().values()
    found = [*map(Partner, configured), *(Partner(each, draws=True) for each in configured if drawing.model_of(each))]
    return {partner.value: partner for partner in found}


def offered(seat: Seat) -> list[dict[str, object]]:
    if seat.plays and tutor.is_on(seat.room):
        return [{"value": tutor.TUTOR, "label": _("The tutor"), "sees": False}]
    if not (seat.teaches or seat.room.terms.model_chat):
        return []
    return [
        {
            "value": partner.value,
            "label": (_("Draw a picture (%s)") if partner.draws else _("The model (%s)")) % partner.name,
            "sees": partner.sees,
        }
        for partner in everyone().values()
    ]


def choose(seat: Seat, value: str) -> Partner:
    if value == tutor.TUTOR:
        if reason := tutor.why_not(seat.room, seat.user):
            raise Refused(reason)
        return Partner(endpoints.resolve(""), tutors=True)
    terms = seat.room.terms
    terms.refresh_from_db(fields=["model_chat"])  # A socket's seat may be a minute old.
    if not (seat.teaches or terms.model_chat):
        raise Refused(_("Your teacher has not turned on chat with a model here."))
    if partner := everyone().get(value):
        return partner
    if value.endswith(":draw"):
        raise Refused(_("This model cannot draw pictures."))
    raise Refused(_("That model is not here any more. Choose another."))
