"""Which answers were aided. Pure, and the same for a live turn as for answers read back later."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

NO_AID = ("set_language", "off_topic")


class Said(NamedTuple):
    """An answer that was graded or, with no visit, one whose author was asked to say more."""

    pk: int
    run: int
    visit: int | None
    author: int
    seen: int
    bucket: str
    helped: bool  # Aid that only the answer itself has a record of, such as a model's.
    led: bool


def aided(answers: Iterable[Said], hint_between: Callable[[Said, Said], bool]) -> set[int]:
    """The ids of those that were. Give whole visits, oldest first."""
    visits: dict[tuple[int, int | None], list[Said]] = defaultdict(list)
    found = set()
    for answer in answers:
        earlier = visits[answer.run, answer.visit]
        if answer.visit is not None and _is_aided(answer, earlier, visits[answer.run, None], hint_between):
            found.add(answer.pk)
        earlier.append(answer)
    return found


def _is_aided(
    answer: Said, earlier: Sequence[Said], unsure: Sequence[Said], hint_between: Callable[[Said, Said], bool]
) -> bool:
    if answer.led:  # Everyone answers unseen, so only what was said before the teacher asked again can help.
        earlier = [each for each in earlier if each.seen < answer.seen]
    if answer.helped or any(each.bucket not in NO_AID for each in earlier):
        return True
    # Being asked to say more is no help, but reading a classmate's first try is.
    began = min(each.seen for each in [*earlier, answer])
    if any(each.author != answer.author and each.seen >= began for each in unsure):
        return True
    return bool(earlier) and hint_between(earlier[0], answer)  # Even an answer off the topic can bring a hint.
