from html.parser import HTMLParser

import pytest
from django.utils import translation
from hypothesis import given
from hypothesis import strategies as st

from activities.rendering import render


@pytest.mark.parametrize(
    ("markdown", "expected"),
    [
        ("It costs $5 or $10.", "<p>It costs $5 or $10.</p>"),
        ("Use <stdio.h> and List<String>", "<p>Use &lt;stdio.h&gt; and List&lt;String&gt;</p>"),
        ("$x^2$", "<msup><mi>x</mi><mn>2</mn></msup>"),
        ("$\\frac{$", "\\frac{"),
        ("```c\nint x;\n```", '<span class="hl-kt">int</span>'),
        ("```nothing\n<b>\n```", "&lt;b&gt;"),
        ("<img src='https://far.example/a.png' alt='A map'>", 'href="https://far.example/a.png"'),
        ("![](data:image/png;base64,AAAA)", '<img src="data:image/png;base64,AAAA"'),
        ("\\[not mathematics\\]", "<p>[not mathematics]</p>"),
    ],
)
def test_markdown(markdown, expected):
    assert expected in render(markdown)


def test_a_model_may_write_mathematics_in_brackets():
    assert "<msup>" in render("so \\(x^2\\) it is", by_model=True)


def test_an_allowed_host_shows_its_picture(settings):
    settings.IMAGE_HOSTS = ["near.example"]
    assert "<img" in render("![a](https://near.example/a.png)")


class Tags(HTMLParser):
    def handle_starttag(self, tag, attributes):
        assert tag not in {"script", "style", "iframe", "form", "svg", "button"}
        for name, value in attributes:
            assert not name.startswith(("on", "data-")) and name not in {"style", "id"}
            assert not (name == "href" and value.startswith(("javascript", "data")))
            assert not (name == "src" and "far.example" in value)
            assert not (name == "class" and "question" in value)


PIECES = [
    *("<script>", "</script>", "<img src=x onerror=alert(1)>", "<img src='//far.example/a'>", "<svg>", "<math>"),
    *("<img src='/\\far.example/a'>", "![a](https://far.example/a)", "[a](javascript:alert(1))", "<a href='data:,x'>"),
    *("<a title='<img alt=' href='>'>", "<span class='question' id=room style='x'>", "$\\text{<script>}$", "<!--"),
    *("$\\href{javascript:1}{x}$", '"', "'", ">", "$", "`", "```", "\n", "\n\n", " "),
]


@given(st.lists(st.sampled_from(PIECES), max_size=8), st.booleans())
def test_nothing_runs_or_loads_from_elsewhere(pieces, by_model):
    Tags().feed(render("".join(pieces), by_model))


def test_code_written_one_block_a_line_is_not_double_spaced():
    assert ">one\n\n  two\n<" in render("\n\n".join(["```", "one", "", "  two", "```"]))
    assert ">one\n\ntwo\n<" in render("```\none\n\ntwo\n```")


def test_the_link_for_a_picture_from_elsewhere_is_in_each_reader_s_language():
    for language, words in [("es", "Imagen: A reef"), ("en", "Picture: A reef")]:
        with translation.override(language):
            assert words in render("![A reef](https://far.example/reef.png)")
