"""Draws a lesson's chart from its figures."""

import textwrap
import threading
from functools import lru_cache
from hashlib import sha256
from io import BytesIO
from typing import Any

from activities.importers.wording import one_line
from mastery.drafting.lesson import Chart

# The picture brings its own paper, so it reads the same in a light or a dark page.
PAPER, INK, RULE, ACCENT = "#ffffff", "#1d2628", "#dedace", "#0b6b63"
# Large type in a narrow picture, which a phone shows at about half size.
INCHES, DOTS_AN_INCH, TYPE_SIZE = 5.0, 128, 13
MOST_LINE_LABELS = 6
# Matplotlib's fonts and caches are shared between threads.
_drawing = threading.Lock()


def file_name(chart: Chart) -> str:
    """Other figures get another name, since a published version may still show the old picture."""
    drawn = chart.model_dump_json(exclude={"title", "cite"})
    return f"chart-{sha256(drawn.encode()).hexdigest()[:8]}.png"


def figure(value: float) -> str:
    return f"{value + 0.0:,.12g}" if abs(value) >= 10_000 else f"{value + 0.0:.12g}"


def description(chart: Chart) -> str:
    """What the picture shows, for somebody who cannot see it."""
    ranked = sorted(chart.points, key=lambda point: point.value)
    ends = (("Highest", ranked[-1]), ("Lowest", ranked[0]))
    if chart.kind == "line":
        ends = (("First", chart.points[0]), ("Last", chart.points[-1]))
    said = [f"{end}: {point.label}, {figure(point.value)} {chart.unit}".strip() + "." for end, point in ends]
    return one_line(f"{chart.kind.title()} chart. {' '.join(said)} The figures follow in a table.")


def labels(chart: Chart) -> list[str] | None:
    """None if the font lacks some of their letters. The picture then numbers its points, as does its table."""
    written = [one_line(point.label) for point in chart.points]
    return written if _can_draw("".join(written)) else None


def draw(chart: Chart) -> bytes:
    from matplotlib.figure import Figure

    names = labels(chart) or [str(number) for number in range(1, len(chart.points) + 1)]
    # Nearer the limit of a float, working out the axis overflows.
    values = [max(-1e300, min(point.value, 1e300)) for point in chart.points]
    unit = _fitted(one_line(chart.unit), 30) if _can_draw(one_line(chart.unit)) else ""
    height = 0.9 + 0.5 * len(values) if chart.kind == "bar" else 3.6
    picture = BytesIO()
    with _drawing:
        sheet = Figure((INCHES, height), DOTS_AN_INCH, facecolor=PAPER, layout="constrained")
        axes = sheet.add_subplot(facecolor=PAPER)
        axes.spines[["top", "right"]].set_visible(False)
        axes.tick_params(labelsize=TYPE_SIZE, colors=INK, length=0, pad=6)
        (_bars if chart.kind == "bar" else _line)(axes, names, values, unit)
        sheet.savefig(picture, format="png", metadata={"Software": None})
    return picture.getvalue()


def _bars(axes: Any, names: list[str], values: list[float], unit: str) -> None:
    """Lying down, so that long names have room."""
    places = range(len(values))
    axes.barh(places, values, height=0.62, color=ACCENT)
    for place, value in enumerate(values):
        beside = {"xytext": (4, 0), "textcoords": "offset points", "va": "center"}
        axes.annotate(figure(value), (max(value, 0), place), **beside, **_type())
    axes.set_yticks(places, [_fitted(name, 17) for name in names], **_type())
    axes.set_xticks([])
    axes.set_xlabel(unit, **_type())
    axes.spines[["left", "bottom"]].set_visible(False)
    axes.axvline(0, color=INK, linewidth=1)
    axes.invert_yaxis()


def _line(axes: Any, names: list[str], values: list[float], unit: str) -> None:
    places = _places(names)
    axes.plot(places, values, color=ACCENT, linewidth=2.5, marker="o")
    # Only labels that have room: the table has them all.
    room, shown = abs(places[-1] - places[0]) / MOST_LINE_LABELS, [0]
    for index, place in enumerate(places[1:], 1):
        if abs(place - places[shown[-1]]) >= room:
            shown.append(index)
    width = max(7, 36 // len(shown))
    axes.set_xticks([places[index] for index in shown], [_fitted(names[index], width) for index in shown], **_type())
    axes.yaxis.set_major_formatter(lambda value, _place: figure(value))
    axes.locator_params(axis="y", nbins=5)
    axes.set_ylabel(unit, **_type())
    axes.grid(axis="y", color=RULE)
    axes.margins(x=0.08, y=0.1)


def _places(names: list[str]) -> list[float]:
    """Rising numbers, such as years, keep their true distances. Otherwise the slope would mislead."""
    numbers = [float(name) for name in names if name.isdecimal() and len(name) < 10]
    return numbers if len(numbers) == len(names) and numbers == sorted(set(numbers)) else [*range(len(names))]


def _type() -> dict[str, Any]:
    return {"fontsize": TYPE_SIZE, "color": INK, "parse_math": False, "usetex": False}


def _fitted(text: str, width: int) -> str:
    return textwrap.fill(text, width, max_lines=2, placeholder="…")


def _can_draw(text: str) -> bool:
    return _letters().issuperset(map(ord, text))


@lru_cache(maxsize=1)
def _letters() -> frozenset[int]:
    from matplotlib import font_manager

    with _drawing:
        return frozenset(font_manager.get_font(font_manager.findfont("DejaVu Sans")).get_charmap())
