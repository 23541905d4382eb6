"""Divides documents into consecutive stretches, and finds in each a lesson's worth of text. Pure."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from itertools import accumulate, groupby, pairwise

from mastery.sources.documents import Document, Excerpt
from mastery.sources.words import terms

NUMBERING = re.compile(r"^(\d{1,2})(\.\d+)*\.? ")
# Headings of what is about the book rather than its subject.
APPARATUS = re.compile(
    r"(appendix|preface|foreword|afterword|acknowledge?ments|bibliography|about (the authors?|this \w+))\b"
    r"|((table of )?contents|index|references|glossary|licen[cs]e|further reading|see also|(want to )?learn more)\W*$",
    re.IGNORECASE,
)
# These can be subjects too, so they are left out only near either end.
AT_THE_EDGE = re.compile(
    r"(copyright|credits|contributing|translations|install(ation|ing)|(other|further) resources)$", re.IGNORECASE
)
OPENER = re.compile(r"introduction|preliminaries|overview|getting started|summary|conclusions?", re.IGNORECASE)
# A cut may move by this share of a stretch to fall between chapters, and by half as much for sections.
SLACK = 0.8
# For a lesson, in characters.
ENOUGH = 1500


def teachable(document: Document) -> list[Excerpt]:
    """Without front and back matter, unless that is most of what there is."""
    edge = len(document.passages) // 10
    kept = [
        passage
        for place, passage in enumerate(document.passages)
        if not any(map(APPARATUS.match, titles(passage)))
        and (edge <= place < len(document.passages) - edge or not AT_THE_EDGE.match(titles(passage)[-1]))
    ]
    return kept if _size(kept) > _size(document.passages) / 4 else document.passages


def titles(passage: Excerpt) -> list[str]:
    """The headings above a passage, without their numbers."""
    return [NUMBERING.sub("", " ".join(title.split())) for title in passage.heading.split("›")]


def stretches(documents: Sequence[Document], count: int) -> list[list[Excerpt]]:
    """Of about one length, and fewer than `count` only if passages run out. A document has its own if it can."""
    texts = [teachable(document) for document in documents]
    if len(texts) > count:
        return _cut([passage for text in texts for passage in text], count)
    shares = [1] * len(texts)
    for _ in range(count - len(texts)):
        shares[max(range(len(texts)), key=lambda place: _size(texts[place]) / shares[place])] += 1
    return [stretch for text, share in zip(texts, shares, strict=True) for stretch in _cut(text, share)]


def heart(stretch: list[Excerpt], room: int) -> list[Excerpt]:
    """Consecutive passages on one subject: prose, in the words that the whole stretch relies on."""
    if _size(stretch) <= room:
        return stretch
    spread = Counter(term for passage in stretch for term in set(terms(passage.text)))

    def worth(run: list[Excerpt], opens_chapter: bool) -> float:
        lines = [line for passage in run for line in passage.text.splitlines()]
        prose = sum(len(line) for line in lines if len(line) > 80 and "|" not in line)
        words = {term for passage in run for term in terms(passage.text)}
        central = sum(math.log(spread[term]) for term in words) / max(1, len(words))
        aside = any(OPENER.match(title) for passage in run for title in titles(passage))
        # A chapter's first sections teach its basics, and do not lean on the others.
        standing = 0.5 if aside else 1.5 if opens_chapter else 1
        return (0.1 + central) * min(1, _size(run) / ENOUGH) * (0.1 + prose / _size(run)) * standing

    chapters = _chapters(stretch)
    candidates = []
    for number, chapter in enumerate(chapters):
        # A slide or a short article is too little for a lesson, so it takes in the short ones after it.
        together = list(chapter)
        for following in chapters[number + 1 :]:
            if max(_size(together), _size(following)) >= ENOUGH or following[0].source != chapter[0].source:
                break
            together += following
        sections = [list(section) for _, section in groupby(together, lambda passage: passage.heading)]
        for place in range(len({passage.heading for passage in chapter})):
            run = _within(sections[place:], room)
            # Later chapters tend to need earlier ones.
            candidates.append((worth(run, place == 0) * (1 - number / len(chapters) / 3), run))
    return max(candidates, key=lambda candidate: candidate[0])[1]


def _within(sections: list[list[Excerpt]], room: int) -> list[Excerpt]:
    """Whole sections while they fit, and the start of the next if that leaves too little."""
    run: list[Excerpt] = []
    for section in sections:
        if _size(run + section) > room:
            if _size(run) < room / 2:
                ends = accumulate(len(passage.text) for passage in section)
                run += section[: sum(_size(run) + end <= room for end in ends)]
            break
        run += section
    return run or sections[0][:1]


def _chapters(passages: list[Excerpt]) -> list[list[Excerpt]]:
    chapters = [passages[:1]]
    for before, after in pairwise(passages):
        if _bond(before, after) == 0:
            chapters.append([])
        chapters[-1].append(after)
    return chapters


def _bond(before: Excerpt, after: Excerpt) -> float:
    """1 inside a section, a half between sections, and 0 between chapters."""
    if before.source != after.source:
        return 0
    if before.heading == after.heading:
        return 1
    old, new = (passage.heading.split(" › ") for passage in (before, after))
    numbers = [{found[1] for title in path if (found := NUMBERING.match(title))} for path in (old, new)]
    together = numbers[0] & numbers[1] if all(numbers) else new[0] in old or old[0] in new
    return 0.5 if together else 0


def _cut(passages: list[Excerpt], count: int) -> list[list[Excerpt]]:
    if count == 1 or len(passages) <= count:
        return [passages] if count == 1 else [[passage] for passage in passages]
    ends = list(accumulate(len(passage.text) for passage in passages))
    share = ends[-1] / count
    place = min(
        range(1, len(passages) - count + 2),
        key=lambda place: abs(ends[place - 1] - share) / share + SLACK * _bond(passages[place - 1], passages[place]),
    )
    return [passages[:place], *_cut(passages[place:], count - 1)]


def _size(passages: Sequence[Excerpt]) -> int:
    return sum(len(passage.text) for passage in passages)
