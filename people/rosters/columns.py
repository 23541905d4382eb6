"""What each column of a roster holds, going by its heading."""

import re
import unicodedata
from collections.abc import Sequence

NAME, FIRST, LAST, EMAIL, NUMBER, KEEP, SKIP = "name", "first", "last", "email", "number", "keep", "skip"

_WHO = "(?:(?:student|pupil|learner|employee|staff|participant|trainee|member|child|user)s?)"
_OF_WHOM = f"(?:of{_WHO}|del?(?:alumno|estudiante|empleado))?"
_NUMBER = "(?:id|idnumber|idno|number|num|no|nr|code)"
# Of two columns with one use, the earlier pattern wins. "No." and "#" alone count rows, so they are not here.
_HEADINGS = [
    (EMAIL, f"(?:{_WHO}|school|work|primary)*e?mail(?:address|addr|adresse|id)?|correo(?:electronico)?|courriel"),
    (EMAIL, "adresse?e?mail|direcciondecorreo(?:electronico)?"),
    (FIRST, f"{_WHO}?(?:legal)?(?:first|firstname|givenname|forename|fname)s?|vorname|prenom|voornaam"),
    (FIRST, "preferred(?:first)?name"),
    (LAST, f"{_WHO}?(?:legal)?(?:last|lastname|familyname|surname|lname)s?|apellidos?|nachname|nomdefamille"),
    (NAME, f"(?!username){_WHO}?(?:full|display|legal)?names?{_OF_WHOM}|nombres?(?:completo)?{_OF_WHOM}|nom|naam"),
    (NAME, "(?:name)?last(?:name)?first(?:name)?|firstandlastname|nombreyapellidos?|apellidos?ynombres?"),
    (NUMBER, f"(?:{_WHO}|admission|candidate|personnel|payroll|sis|emp){_NUMBER}|upn|matricula|matrikelnummer"),
    (NUMBER, f"id|idnumber|idno|number|roll{_NUMBER}|numero{_OF_WHOM}"),
    (NAME, f"(?!user){_WHO}|alumno|estudiante"),
]


def plain(text: str) -> str:
    """Without capitals or Latin accents."""
    return re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text.casefold()))


def uses_of(headings: Sequence[str]) -> list[str]:
    uses = [SKIP] * len(headings)
    bare = [re.sub(r"\(.*?\)|[\W_]", "", re.sub(r"(?<=[\w ])#", "no", plain(text[:100]))) for text in headings]
    for use, pattern in _HEADINGS:
        for column, heading in enumerate(bare):
            if use not in uses and uses[column] == SKIP and re.fullmatch(pattern, heading):
                uses[column] = use
    if NAME in uses:
        if FIRST in uses and LAST in uses:
            uses[uses.index(NAME)] = SKIP
        elif LAST in uses:  # "Name" beside "Surname"
            uses[uses.index(NAME)] = FIRST
        elif FIRST in uses and bare[uses.index(NAME)] in ("name", "nom", "naam"):  # "Nom" beside "Prénom"
            is_nickname = bare[uses.index(FIRST)].startswith("preferred")
            uses[uses.index(FIRST if is_nickname else NAME)] = SKIP if is_nickname else LAST
    return uses


def known_headings(cells: Sequence[str]) -> int:
    uses = set(uses_of(cells)) - {SKIP}
    return len(uses) if uses - {NUMBER} else 0
