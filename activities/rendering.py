"""Markdown to HTML that is safe to show, whoever wrote it."""

import html
import re
from functools import lru_cache
from typing import Any
from urllib.parse import unquote, urlsplit

import nh3
from django.conf import settings
from django.utils.html import format_html
from django.utils.safestring import SafeString
from django.utils.translation import get_language
from django.utils.translation import gettext as _
from latex2mathml.converter import convert
from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin
from mdit_py_plugins.texmath import texmath_plugin
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import get_lexer_by_name
from pygments.util import ClassNotFound

from activities.media.kinds import REFERENCE
from codeexec import languages

HTML_TAGS = """a abbr b blockquote br caption center code dd del details div dl dt em figcaption figure h1 h2 h3 h4 h5
    h6 hr i img ins kbd li mark ol p pre s small span strong sub summary sup table tbody td tfoot th thead tr u ul"""
MATH_TAGS = """math menclose merror mfrac mi mmultiscripts mn mo mover mpadded mphantom mprescripts mroot mrow mspace
    msqrt mstyle msub msubsup msup mtable mtd mtext mtr munder munderover"""
MATH_ATTRIBUTES = "accent columnalign display displaystyle fence form linethickness mathvariant stretchy width"
PLAYER_TAGS = "audio source track video"
LONGEST_FORMULA = 2_000
# Anything else that looks like a tag, such as <stdio.h> or List<String>, is meant to be read.
# So is <video>, in a text that has no uploaded file to play.
NOT_A_TAG = {
    has_files: re.compile(rf"<(?!!--|/?(?:{'|'.join(tags.split())})[\s/>])", re.IGNORECASE)
    for has_files, tags in ((False, HTML_TAGS), (True, f"{HTML_TAGS} {PLAYER_TAGS}"))
}
IMAGE = re.compile(r'<img((?: [a-z]+="[^"]*")*)>')
INLINE_IMAGE = re.compile(r"data:image/(png|jpeg|gif|webp);")


def _is_uploaded(address: str) -> bool:
    return bool(REFERENCE.fullmatch(unquote(address)))


def _attribute(tag: str, name: str, value: str) -> str | None:
    if name == "class":
        return value if re.fullmatch(r"(runs-\w+ )?(hl|language|guessed)-[\w+#-]+", value) else None
    if name in ("src", "poster") and tag != "img":
        return value if _is_uploaded(value) else None
    if name == "href" and value.strip().lower().startswith("data:"):
        return None
    return value


_cleaner = nh3.Cleaner(
    tags={*HTML_TAGS.split(), *MATH_TAGS.split(), *PLAYER_TAGS.split()},
    attributes={
        "a": {"href", "title"},
        "img": {"src", "alt", "title", "width", "height"},
        "audio": {"src", "title", "loop"},
        "video": {"src", "title", "loop", "muted", "poster", "width"},
        "source": {"src", "type"},
        "track": {"src", "kind", "label", "srclang", "default"},
        "ol": {"start"},
        "span": {"class"},
        "code": {"class"},
        **dict.fromkeys(("td", "th"), {"colspan", "rowspan"}),  # noqa: RUF024
        **{tag: set(MATH_ATTRIBUTES.split()) for tag in MATH_TAGS.split()},
    },
    attribute_filter=_attribute,
    url_schemes={"http", "https", "mailto", "data"},
    set_tag_attribute_values={
        "a": {"target": "_blank"},
        "audio": {"controls": "", "preload": "metadata"},
        "video": {"controls": "", "preload": "metadata", "playsinline": ""},
    },
)


def _highlight(code: str, language: str, _attributes: str) -> str:
    try:
        # Blank lines stay, so that line numbers agree with a program's errors.
        lexer = get_lexer_by_name(language, stripnl=False)
    except ClassNotFound:
        return ""
    return highlight(code, lexer, HtmlFormatter(nowrap=True, classprefix="hl-"))


def _code(renderer: Any, tokens: Any, at: int, options: Any, env: Any) -> str:
    """A block's first class says which language it would be run as."""
    block = tokens[at]
    # Code written as one content block a line arrives with a blank line round each.
    lines = block.content.split("\n")
    if len(lines) > 3 and not any(lines[::2]):
        block.content = "\n".join(lines[1::2])
    if not (label := block.info.split()):
        block.attrs["class"] = f"guessed-{languages.guess(block.content)}"
    elif (name := languages.canonical(label[0])) and name != label[0]:
        block.attrs["class"] = f"runs-{name}"
    return renderer.fence(tokens, at, options, env)


def _formula(latex: str, block: bool) -> str:
    try:
        if len(latex) <= LONGEST_FORMULA:
            return convert(latex, display="block" if block else "inline")
    except Exception:  # The converter's errors share no base class.
        pass
    return format_html("<code>{}</code>", latex)


def _markdown(brackets: bool) -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"breaks": True, "highlight": _highlight}).enable(["table", "strikethrough"])
    # "$5 or $10" is money, not mathematics.
    parser.use(dollarmath_plugin, allow_space=False, allow_digits=False, allow_labels=False, double_inline=True)
    if brackets:
        parser.use(texmath_plugin, delimiters="brackets")

    def formula(_renderer: Any, tokens: Any, at: int, *_rest: Any) -> str:
        return _formula(tokens[at].content.strip(), block=tokens[at].type != "math_inline")

    def raw_html(_renderer: Any, tokens: Any, at: int, _options: Any, env: Any) -> str:
        return NOT_A_TAG[env["has_files"]].sub("&lt;", tokens[at].content)

    for rule in ("math_inline", "math_inline_double", "math_block", "math_block_eqno"):
        parser.add_render_rule(rule, formula)
    for rule in ("html_inline", "html_block"):
        parser.add_render_rule(rule, raw_html)
    for rule in ("fence", "code_block"):
        parser.add_render_rule(rule, _code)
    return parser


# Models also write mathematics in \( \) and \[ \]. In an activity those are escaped brackets.
_parsers = {by_model: _markdown(brackets=by_model) for by_model in (False, True)}


def _image_or_link(image: re.Match[str]) -> str:
    """Fetching a picture would tell its host who is reading, so one from elsewhere is a link."""
    attributes = {name: html.unescape(value) for name, value in re.findall(r' ([a-z]+)="([^"]*)"', image[1])}
    source = attributes.get("src", "")
    try:
        allowed = urlsplit(source).hostname in settings.IMAGE_HOSTS
    except ValueError:
        allowed = False
    if allowed or _is_uploaded(source) or INLINE_IMAGE.match(source) or re.fullmatch(r"(/[\w.%~-]+)+/?", source):
        return image[0]
    return format_html('<a href="{}">{}: {}</a>', source, _("Picture"), attributes.get("alt") or source)


def render(markdown: str, by_model: bool = False) -> SafeString:
    clean = _cleaned(markdown, by_model)
    return _with_pictures_checked(clean, get_language()) if "<img" in clean else clean


@lru_cache(maxsize=512)
def _cleaned(markdown: str, by_model: bool) -> SafeString:
    written = _parsers[by_model].render(markdown, {"has_files": bool(REFERENCE.search(markdown))})
    return SafeString(_cleaner.clean(written).strip())


@lru_cache(maxsize=128)
def _with_pictures_checked(clean: str, _language: str) -> SafeString:
    """Kept for each language, since the link that stands for a picture is in the reader's."""
    return SafeString(_cleaner.clean(IMAGE.sub(_image_or_link, clean)).strip())
