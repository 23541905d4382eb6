"""The skill graph as SVG, to put inside a page. Its look is in learner.css."""

from html import escape

from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import gettext as _

from activities.flow.lettering import wrap
from mastery.models import Skill
from reports.learner.layout import BESIDE_MARK, LINE, NARROW, WIDE, Card, Layout, Line, lay_out
from reports.learner.wording import places
from rooms.courses.guiding import Known, Map

STAR = "M0-6.5 1.9-2.3 6.4-1.9 3 1.2 4 5.7 0 3.4-4 5.7-3 1.2-6.4-1.9-1.9-2.3z"


def draw(course: Map, next_skill: Skill | None, course_url: str, own: bool) -> SafeString:
    """One picture for a wide screen and one for a phone. The stylesheet shows whichever fits."""
    skills = {known.skill.key: known for known in course.skills}
    titles = {key: known.skill.title for key, known in skills.items()}
    needs = {key: known.skill.prerequisites for key, known in skills.items()}
    words = {place: str(word) for place, word in places(own).items()}
    faded, critical, after, up_next = _("Time to review"), _("Needed to complete the course"), _("After: %s"), _("Next")
    faces = {}
    for key, known in skills.items():
        caption = faded if known.faded else words[known.place]
        is_next = known.skill == next_skill
        told = [titles[key], caption, critical * known.skill.critical, up_next * is_next]
        if before := [titles[each] for each in needs[key] if each in titles]:
            told.append(after % ", ".join(before))
        label = escape(". ".join(filter(None, told)))
        opening = f'<a class="skill {known.place}{" next" * is_next}" href="{course_url}skills/{known.skill.pk}/"'
        faces[key] = (f'{opening} aria-label="{label}"><title>{label}</title>', caption, up_next * is_next)

    def picture(layout: Layout, css: str) -> str:
        lines = [_line(line, skills[line.source].mastered) for line in layout.lines]
        cards = [_card(card, skills[key], *faces[key]) for key, card in layout.cards.items()]
        return (
            f'<svg class="skill-map {css}" viewBox="0 0 {layout.width} {layout.height}" direction="ltr" role="group"'
            f' aria-labelledby="skills"><g aria-hidden="true">{"".join(lines)}</g>{"".join(cards)}</svg>'
        )

    both = picture(lay_out(titles, needs, WIDE), "wide") + picture(lay_out(titles, needs, NARROW), "slim")
    return mark_safe(both)


def _line(line: Line, met: bool) -> str:
    x, y = line.points[0]
    path = f"M{x} {y}"
    for index, (next_x, next_y) in enumerate(line.points[1:]):
        half = (y + next_y) // 2
        path += f"V{next_y}" if index % 2 else f"C{x} {half} {next_x} {half} {next_x} {next_y}"
        x, y = next_x, next_y
    return f'<g class="need{" met" * met}"><path d="{path}"/><path class="tip" d="M{x} {y + 7}l-5-8h10z"/></g>'


def _card(card: Card, known: Known, opening: str, caption: str, tag: str) -> str:
    if card.roomy:
        left, first, mark = BESIDE_MARK, 27, (28, card.height // 2, 1.0)
        first += (card.height - 46 - LINE * len(card.title)) // 2
        captions = wrap(caption, (card.width - BESIDE_MARK) / 11.5, 1)
        caption_at = (left, first + LINE * len(card.title) + 2)
    else:
        left, first, mark = 11, 26, (21, card.height - 24, 0.75)
        captions = wrap(caption, (card.width - 42) / 11.5, 2)
        caption_at = (39, card.height - 13 - 7 * len(captions))
    parts = [
        f'{opening}<g transform="translate({card.x} {card.y})">',
        f'<rect class="face" width="{card.width}" height="{card.height}" rx="14"/>',
        '<g transform="translate({} {}) scale({})">'.format(*mark) + _mark(known) + "</g>",
    ]
    for index, line in enumerate(card.title):
        parts.append(f'<text class="name" x="{left}" y="{first + LINE * index}">{escape(line)}</text>')
    for index, line in enumerate(captions):
        parts.append(f'<text class="place" x="{caption_at[0]}" y="{caption_at[1] + 14 * index}">{escape(line)}</text>')
    if known.skill.critical:
        parts.append(
            f'<g class="star" transform="translate({card.width - 18} 0)"><circle r="10"/><path d="{STAR}"/></g>'
        )
    if tag:
        width = 16 + 7 * len(tag)
        parts.append(f'<g class="tag"><rect x="12" y="-10" width="{width}" height="20" rx="10"/>')
        parts.append(f'<text x="{12 + width // 2}" y="4">{escape(tag)}</text></g>')
    return "".join(parts) + "</g></a>"


def _mark(known: Known) -> str:
    """A shape for each place, so that colour is never the only sign."""
    if known.place == "knows":
        return '<circle class="disc" r="15"/><path class="sign" d="M-6.5 0l4.5 5 8.5-9.5"/>'
    if known.place == "thinks":
        return '<circle class="disc" r="15"/><path class="sign" d="M0-7v8M0 7v.1"/>'
    if known.place == "learning":
        return '<circle class="ring" r="14"/><path class="disc" d="M0-14a14 14 0 0 0 0 28z"/>'
    return '<circle class="ring" r="14"/>'
