"""What is written in a block to show a file."""

import html
import re

from django.utils.translation import gettext as _

# These would be read as Markdown, mathematics or a template.
SPECIAL = re.compile(r"[\\`*_\[\]{}$|~]")


def _escaped(text: str) -> str:
    return SPECIAL.sub(lambda found: f"&#{ord(found[0])};", html.escape(" ".join(text.split())).replace("&#x27;", "'"))


def picture(name: str, alt: str) -> str:
    alt = _escaped(alt)
    return f'<img src="media/{name}" alt="{alt}">' if "&" in alt else f"![{alt}](media/{name})"


def document(name: str, title: str) -> str:
    return f"[{_escaped(title)} (PDF)](media/{name})"


def audio(name: str, transcript: str) -> str:
    player = f'<audio controls src="media/{name}"></audio>'
    paragraphs = "".join(f"<p>{_escaped(line)}</p>\n" for line in transcript.splitlines() if line.strip())
    if not paragraphs:
        return player
    return f"{player}\n\n<details><summary>{_('Transcript')}</summary>\n{paragraphs}</details>"


def video(name: str, captions: str) -> str:
    track = captions and f'<track kind="captions" src="media/{captions}" label="{_("Captions")}" default>'
    return f'<video controls src="media/{name}">{track}</video>'
