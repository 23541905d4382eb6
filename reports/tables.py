"""A table, and any table as a CSV file."""

import csv
import io
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import datetime
from functools import lru_cache
from itertools import islice
from typing import Any, Literal, NamedTuple, TypeVar

from django.utils import timezone

from people.cells import defused

ROWS_A_CHUNK = 1000
YES_OR_NO = {True: "yes", False: "no", None: ""}
Cell = str | float | datetime | None
Thing = TypeVar("Thing")


class Column(NamedTuple):
    heading: str
    width: int = 0  # in a workbook, where the heading's own is not enough
    kind: Literal["text", "time", "plain"] = "plain"  # Plain is numbers and our own fixed words, and nothing else.


class Table(NamedTuple):
    name: str
    columns: Sequence[Column]
    lines: Iterable[list[Cell]]


def text(heading: str, width: int = 24) -> Column:
    """A column of what people typed."""
    return Column(heading, width, "text")


def time(heading: str) -> Column:
    """Spreadsheets do not recognise a time that has an offset, so the heading names the zone."""
    return Column(f"{heading} ({timezone.get_current_timezone_name()})", 18, "time")


def plain(*headings: str) -> list[Column]:
    return [Column(heading) for heading in headings]


def in_batches(things: Sequence[Thing], size: int) -> Iterator[Sequence[Thing]]:
    return (things[start : start + size] for start in range(0, len(things), size))


def csv_chunks(table: Table) -> Iterator[bytes]:
    # Without the byte order mark, Excel reads the file in a legacy code page and garbles accents.
    yield _csv_text([[defused(column.heading.strip()) for column in table.columns]]).encode("utf-8-sig")
    lines = written(table, lambda words: defused(words.strip()), lambda moment: moment.isoformat(" ")[:19])
    while chunk := _csv_text(islice(lines, ROWS_A_CHUNK)):
        yield chunk.encode()


def written(table: Table, words: Callable[[str], str], moment: Callable[[datetime], Cell]) -> Iterator[list[Cell]]:
    """Its lines, with what people typed and with local times put in a file's own form."""
    zone = timezone.get_current_timezone()
    ways: dict[str, Callable[[Any], Cell]] = {"text": words, "time": lambda when: moment(when.astimezone(zone))}
    ways = {kind: lru_cache(4096)(way) for kind, way in ways.items()}  # Names and due dates come again and again.
    changes = [(place, ways[column.kind]) for place, column in enumerate(table.columns) if column.kind in ways]
    for line in table.lines:
        for place, way in changes:
            if cell := line[place]:
                line[place] = way(cell)
        yield line


def _csv_text(lines: Iterable[Iterable[Cell]]) -> str:
    file = io.StringIO()
    csv.writer(file).writerows(lines)
    return file.getvalue()
