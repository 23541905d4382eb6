"""A layout as SVG, to put inside a page. Its look is in flow.css."""

from xml.etree.ElementTree import Element, SubElement, tostring

from activities.flow.layout import CARD, CHIP, LABEL_EMS, LINE, MARGIN, PAD, Card, Exit, Layout
from activities.flow.lettering import wrap

CORNER = 6


def draw(layout: Layout, name: str) -> str:
    size = {"width": str(layout.width), "height": str(layout.height)}
    svg = Element("svg", size, viewBox=f"0 0 {layout.width} {layout.height}", role="group", direction="ltr")
    svg.attrib |= {"class": "flow-picture", "aria-label": name}
    for band in layout.bands:
        _add(svg, "rect", "flow-band", x=band.left, y=band.top, width=band.width, height=band.height, rx=12)
    ways = [way for card in layout.cards.values() for way in card.exits if way.points]
    for way in sorted(ways, key=lambda way: not way.lined):
        _line(svg, way)
    for band in layout.bands:
        for title in wrap(band.title, (band.width - MARGIN) / 16.5, 1):
            _add(svg, "text", "flow-heading", title, x=band.left + MARGIN - PAD, y=band.top + 24)
    for card in layout.cards.values():
        _card(svg, card, layout)
    return tostring(svg, encoding="unicode")


def _add(parent: Element, tag: str, css: str = "", text: str = "", **attributes: object) -> Element:
    element = SubElement(parent, tag, {name.replace("_", "-"): str(value) for name, value in attributes.items()})
    element.text = text
    if css:
        element.set("class", css)
    return element


def _line(svg: Element, way: Exit) -> None:
    css = "flow-edge" + " dashed" * way.edge.dashed + " unlined" * (not way.lined)
    css += " untaken" * (way.edge.count == 0)
    group = _add(svg, "g", css, data_from=way.edge.source, data_to=way.edge.target)
    points = way.points
    path = "M{} {}".format(*points[0])
    for before, corner, after in zip(points, points[1:], points[2:], strict=False):
        path += "L{} {}Q{} {} {} {}".format(*_towards(corner, before), *corner, *_towards(corner, after))
    x, y = points[-1]
    _add(group, "path", "flow-line", d=f"{path}L{x} {y}")
    _add(group, "path", "flow-arrow", d=f"M{x} {y}" + ("l-9 -5v10z" if points[-2][1] == y else "l-5 -9h10z"))
    _add(group, "circle", "flow-arrow", cx=points[0][0], cy=points[0][1], r=4)


def _towards(point: tuple[int, int], other: tuple[int, int]) -> list[int]:
    return [here + max(-CORNER, min(CORNER, (there - here) // 2)) for here, there in zip(point, other, strict=True)]


def _card(svg: Element, card: Card, layout: Layout) -> None:
    node = card.node
    css = " ".join(["flow-node", *(f"flow-{mark}" for mark in node.marks)])
    group = _add(svg, "a" if node.href else "g", css, data_key=node.key, transform=f"translate({card.x} {card.y})")
    group.attrib |= {"href": node.href} if node.href else {"role": "img"}
    # In full, for a screen reader and for whatever had to be cut short.
    told = [node.title, node.caption, _counted(node.count)]
    for way in card.exits:
        target = layout.cards[way.edge.target].node.title
        told.append(f"{', '.join(way.edge.labels)} → {target} {_counted(way.edge.count)}".strip())
    _add(group, "title", text="\n".join(filter(None, told)))
    _add(group, "rect", "flow-card", width=CARD, height=card.height, rx=9)
    for caption in wrap(node.caption, LABEL_EMS - (0 if node.count is None else 4), 1):
        _add(group, "text", "flow-caption", caption, x=PAD, y=PAD + 9)
    if node.count is not None:
        _add(group, "text", "flow-count", _counted(node.count), x=CARD - PAD, y=PAD + 9)
    for index, line in enumerate(card.title):
        _add(group, "text", "flow-title", line, x=PAD, y=PAD + 12 + LINE * (index + 1))
    for way in card.exits:
        if way.height:
            _exit(group, way)


def _exit(card: Element, way: Exit) -> None:
    _add(card, "path", "flow-rule", d=f"M1 {way.top}H{CARD - 1}")
    css = "flow-label" + " stays" * (way.edge.source == way.edge.target)
    for index, line in enumerate(way.labels):
        _add(card, "text", css, line, x=PAD, y=way.top + 1 + LINE * (index + 1))
    if way.chip:
        left, top = PAD + way.indent, way.top + way.height - CHIP - 1
        chip = _add(card, "g", "flow-chip", data_to=way.edge.target)
        _add(chip, "rect", x=left - 2, y=top, width=CARD - PAD - left + 6, height=CHIP - 2, rx=10)
        _add(chip, "text", text=way.chip, x=left + 4, y=top + 14)


def _counted(count: int | None) -> str:
    return "" if count is None else f"{count:,}"
