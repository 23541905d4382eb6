"""Each text is translated once: it is kept, and all in a class who want it meanwhile wait for the same call."""

from concurrent.futures import Future

from django.db.models import QuerySet

from activities.llm import fairness, writing
from activities.models import Translation
from rooms.database import in_database
from rooms.prepared import Prepared

_flights: dict[tuple[str, str], Future[str]] = {}


def translate(markdown: str, language: str, model: str) -> str:
    key = writing.translation_key(markdown, language, model)
    ours: Future[str] = Future()
    # A call waits in its own class's lane, so another class does not wait for it.
    wanted = key, (fairness.current.get() or fairness.Ticket()).lane
    flight = _flights.setdefault(wanted, ours)
    if flight is ours:
        try:
            ours.set_result(in_database(_kept.first, key) or _make(key, markdown, language, model))
        except Exception as error:
            ours.set_exception(error)
        finally:
            del _flights[wanted]
    return flight.result()


@Prepared
def _kept(key: str) -> QuerySet[Translation, str]:
    return Translation.objects.filter(key=key).values_list("text", flat=True)


def _make(key: str, markdown: str, language: str, model: str) -> str:
    text = writing.translate(markdown, language, model)
    in_database(lambda: Translation.objects.bulk_create([Translation(key=key, text=text)], ignore_conflicts=True))
    return text
