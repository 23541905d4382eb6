import random

import docx
import pptx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from mastery.sources import limits
from mastery.sources.passages import LONGEST
from mastery.sources.reading import Unreadable, read
from mastery.tests.documents import pdf, saved, zipped

LINE = "Basalt forms when lava cools quickly at the surface."
OLD_OFFICE = b"\xd0\xcf\x11\xe0" + bytes(60)


def seen(name, data):
    return [(passage.page, passage.heading, passage.text) for passage in read(name, data).passages]


def test_a_pdf_loses_its_contents_headers_numbers_and_hyphenation():
    rocks = ["Basalt", "Granite", "Slate"]
    contents = ["#Contents", *(f"{rock} . . . . . . . . 2" for rock in rocks)]
    pages = [
        ["Year 8 rocks", f"#{rock}", f"{rock} is a rock whose many small crys-", f"tals show in {rock}.", f"Page {n}"]
        for n, rock in enumerate(rocks, 2)
    ]
    assert seen("rocks.pdf", pdf([contents, *pages])) == [
        (n, rock, f"{rock} is a rock whose many small crystals show in {rock}.") for n, rock in enumerate(rocks, 2)
    ]


def test_a_pdf_that_only_restricts_editing_is_read():
    assert seen("a.pdf", pdf([[LINE]], password="")) == [(1, "", LINE)]


def test_word_gives_tables_powers_and_tracked_changes_as_accepted():
    document = docx.Document()
    document.add_heading("Rocks", 1)
    document.add_heading("Ages", 2)
    paragraph = document.add_paragraph("About 10")
    paragraph.add_run("9").font.superscript = True
    paragraph.add_run(" (the answer)").font.hidden = True
    paragraph._p.append(parse_xml(f"<w:del {nsdecls('w')}><w:r><w:delText>days</w:delText></w:r></w:del>"))
    paragraph._p.append(parse_xml(f"<w:ins {nsdecls('w')}><w:r><w:tab/><w:t>years</w:t></w:r></w:ins>"))
    for cell, text in zip(document.add_table(2, 2)._cells, ["Rock", "Age", "Gneiss", "4"], strict=True):
        cell.text = text
    assert seen("a.docx", saved(document.save)) == [(1, "Rocks › Ages", "About 10^9 years\nRock | Age\nGneiss | 4")]


def test_slides_give_notes_and_tables_but_not_hidden_slides():
    deck = pptx.Presentation()
    for title in "Answers", "Basalt":
        slide = deck.slides.add_slide(deck.slide_layouts[1])
        slide.shapes.title.text, slide.placeholders[1].text = title, LINE
    deck.slides[0].element.set("show", "0")
    cells = slide.shapes.add_table(1, 2, 0, 6_000_000, 100, 100).table.rows[0].cells
    cells[0].text, cells[1].text = "Silica", "50%"
    slide.notes_slide.notes_text_frame.text = "It is dark."
    (passage,) = read("a.pptx", saved(deck.save)).passages
    assert (passage.cite, passage.heading) == ("a.pptx, slide 2", "Basalt")
    assert passage.text == f"{LINE}\nSilica | 50%\nIt is dark."


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_markdown_keeps_code_and_loses_markup(encoding):
    text = "---\na: b\n---\n# Contents\n- [Café](#c)\n# Café\nA **hot**\n[drink](http://x).\n```\n# brew\n```\n"
    assert seen("a.md", text.replace("\n", "\r\n").encode(encoding)) == [(1, "Café", "A hot drink.\n# brew")]


def test_text_has_headings_and_keeps_a_list_of_short_lines():
    text = f"Part 1\n\nUnit 1\n\n{LINE}\n\nUnit 2\n\nLearn these:\n\nChalk\n\nFlint\n\nCoal\n\nClay\n\nThat is all."
    assert seen("a.txt", text.encode()) == [
        (1, "Part 1 › Unit 1", LINE),
        (1, "Part 1 › Unit 2", "Learn these:\nChalk\nFlint\nCoal\nClay\nThat is all."),
    ]


def test_every_part_of_a_long_table_has_its_first_row():
    passages = read("a.md", b"|Rock|Age|\n|-|-|\n" + b"|Gneiss|4000|\n" * 200).passages
    assert len(passages) > 2
    assert all(passage.text.startswith("Rock | Age\n") for passage in passages)


@pytest.mark.parametrize("seed", range(10))
def test_prose_is_cut_into_bounded_passages_and_none_is_lost(seed):
    chance = random.Random(seed)
    text = "".join(chance.choices(["lava ", "cools. ", "\n", "\n\n", "岩" * 900], [400, 40, 20, 8, 1], k=3000))
    document = read("a.txt", text.encode())
    assert all(0 < len(passage.text) <= LONGEST for passage in document.passages)
    assert "".join("".join(passage.text for passage in document.passages).split()) == "".join(text.split())
    assert abs(document.pages - len(text) / 3000) < 1.5


@pytest.mark.parametrize(
    ("name", "make", "message"),
    [
        ("a.pdf", lambda: pdf([["Scanned with a phone"]] * 3), "scan"),
        ("a.pdf", lambda: pdf([[LINE]], password="secret"), "password"),
        ("a.docx", lambda: OLD_OFFICE + "EncryptedPackage".encode("utf-16-le"), "password"),
        ("a.doc", lambda: OLD_OFFICE, "old Office"),
        ("a.pdf", lambda: pdf([[LINE]])[:200], "damaged"),
        ("a.docx", lambda: zipped("word/document.xml", 9), "damaged"),
        ("a.docx", lambda: b"plain words", "not the kind"),
        ("a.docx", lambda: zipped("xl/workbook.xml", 9), "kind of file"),
        ("a.png", lambda: b"\x89PNG", "kind of file"),
        ("a.txt", lambda: b"", "empty"),
        ("a.md", lambda: b"![](a.png)\n", "no text"),
        ("a.txt", lambda: bytes(26 << 20), "25 MB"),
        ("a.txt", lambda: b"a " * 800_000, "500 pages"),
        ("a.pdf", lambda: pdf([[]] * 501), "500 pages"),
        ("a.docx", lambda: zipped("word/document.xml", 31 << 20), "unpacks"),
    ],
)
def test_a_file_that_cannot_be_read_says_why(name, make, message):
    with pytest.raises(Unreadable, match=message):
        read(name, make())


def test_a_slow_pdf_is_given_up(monkeypatch):
    monkeypatch.setattr(limits, "MAX_SECONDS", -1)
    with pytest.raises(Unreadable, match="seconds"):
        read("a.pdf", pdf([[LINE]]))
