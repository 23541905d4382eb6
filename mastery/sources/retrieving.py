"""Choose passages for a prompt. Words find the candidates; the embedding model, where there is one, judges them."""

from collections.abc import Sequence

from mastery.sources.documents import PAGE_CHARACTERS, Document, Excerpt
from mastery.sources.words import Match, index_of, terms

WHOLE_PAGES = 5
MOST_PASSAGES, MOST_CHARACTERS = 8, 6000
# No more than this many passages are embedded for one query.
CANDIDATES = 20
LONGEST_QUERY = 1000
# A passage is relevant by its share of the query's words, or by the mean of that and twice its closeness in meaning.
ENOUGH_WORDS, ENOUGH_OF_BOTH = 0.5, 0.55


def search(documents: Sequence[Document], query: str, limit: int = 4) -> list[Excerpt]:
    """The best first, and none when the documents do not cover the query."""
    return [passage for passage, relevant in _ranked(documents, query) if relevant][:limit]


def for_skill(documents: Sequence[Document], query: str) -> list[Excerpt]:
    """In the order of reading."""
    passages = _passages(documents)
    if is_short(documents):
        return list(passages)
    chosen: set[Excerpt] = set()
    room = MOST_CHARACTERS
    for passage, _relevant in _ranked(documents, query):
        if len(chosen) < MOST_PASSAGES and len(passage.text) <= room:
            chosen.add(passage)
            room -= len(passage.text)
    return [passage for passage in dict.fromkeys(passages) if passage in chosen]


def _passages(documents: Sequence[Document]) -> tuple[Excerpt, ...]:
    return tuple(passage for document in documents for passage in document.passages)


def is_short(documents: Sequence[Document]) -> bool:
    # Five pages of small print would not fit in a prompt.
    characters = sum(len(passage.text) for passage in _passages(documents))
    return (
        sum(document.pages for document in documents) <= WHOLE_PAGES
        and characters <= (WHOLE_PAGES + 1) * PAGE_CHARACTERS
    )


def _ranked(documents: Sequence[Document], query: str) -> list[tuple[Excerpt, bool]]:
    from activities.grading.embedding import encoder

    passages, query = _passages(documents), query[:LONGEST_QUERY]
    if not passages or not terms(query):
        return []
    matches = index_of(passages).matches(query)
    places = sorted(matches, key=lambda place: -matches[place].score)[:CANDIDATES]
    if not (model := encoder()):
        return [(passages[place], matches[place].share >= ENOUGH_WORDS) for place in places]
    if len(passages) <= CANDIDATES:
        places = list(range(len(passages)))
    best = max((match.score for match in matches.values()), default=1.0)
    asked, judged = model.vector(query), []
    for place in places:
        passage, (score, share) = passages[place], matches.get(place, Match(0, 0))
        closeness = float(asked @ model.vector(f"{passage.heading}\n{passage.text}"))
        judged.append((closeness + 0.3 * score / best, passage, closeness + share / 2 >= ENOUGH_OF_BOTH))
    return [(passage, relevant) for _, passage, relevant in sorted(judged, key=lambda entry: -entry[0])]
