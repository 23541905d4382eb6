import ast
from pathlib import Path

import pytest
from django.urls import reverse
from django.utils import formats, translation
from playwright.sync_api import expect

import activities
from opencompletion.tests.stack import answer, join, link_to
from rooms import notices
from rooms.tests.conftest import VOLCANOES


def test_notices_are_worded_as_the_activities_app_words_them():
    sources = [path for path in Path(activities.__file__).parent.rglob("*.py") if "tests" not in path.parts]
    nodes = (node for path in sources for node in ast.walk(ast.parse(path.read_text())))
    words = {node.value for node in nodes if isinstance(node, ast.Constant)}
    assert {*notices.FROM_THE_ENGINE, *notices.ABOUT_ANSWERS} - words == set()


@pytest.mark.parametrize(
    ("stored", "shown"),
    [
        ("", ""),
        ("The model is busy just now.", "El modelo está ocupado en este momento."),
        ("The model is still downloading (40%).", "El modelo aún se está descargando (40%)."),
    ],
)
def test_a_stored_notice_is_shown_in_the_viewers_language(stored, shown):
    with translation.override("es"):
        assert notices.about_answer(stored) == shown


def test_spanish_keeps_the_decimal_point_that_drawings_need():
    with translation.override("es"):
        assert formats.localize(1234.5) == "1234.5"


def test_the_switch_outranks_the_browser_and_is_remembered(client, db):
    def home():
        return client.get(reverse("home"), headers={"accept-language": "es-MX,es;q=0.9"}).text

    with translation.override("en-gb"):  # A request leaves its language on the thread.
        assert '<html lang="es" dir="ltr">' in home()
        assert client.post(reverse("language"), {"language": "en-gb", "next": "https://example.org/"}).url == "/"
        assert '<html lang="en-gb" dir="ltr">' in home()


def test_each_student_in_a_room_reads_their_own_language(site, new_page):
    link = link_to(site, VOLCANOES, "--together")
    english = join(new_page, link, "First student", locale="en-US")
    spanish = new_page(link, locale="es-MX", viewport={"width": 360, "height": 640})
    spanish.get_by_label("Tu nombre").fill("طالب جديد!")
    spanish.get_by_role("button", name="Empezar").click()

    def respond(text):
        expect(spanish.get_by_role("button", name="Enviar")).to_be_enabled()
        spanish.get_by_label("Tu respuesta").fill(text)
        spanish.keyboard.press("Enter")

    respond("/activity metadata")
    expect(spanish.get_by_text("Solo los docentes pueden ver los metadatos")).to_be_visible()
    respond("حمم بركانية #incorrect")
    expect(spanish.get_by_text("Quedan 2 intentos")).to_be_visible()
    expect(english.get_by_text("2 attempts left")).to_be_visible()
    for page, verdict in ((spanish, "No exactamente"), (english, "Not quite")):
        expect(page.locator("#messages .answer .badge")).to_have_text(verdict)
        for part in (".said", "bdi"):
            expect(page.locator(f"#messages .answer {part}")).to_have_css("direction", "rtl")

    answer(english, "lava #incorrect")
    expect(spanish.get_by_text("Queda 1 intento")).to_be_visible()
    respond("roca #incorrect")
    expect(spanish.locator("#messages")).to_contain_text("Ese fue el último intento para esta pregunta.")
    expect(english.locator("#messages")).to_contain_text("That was the last attempt at this question.")
    assert spanish.evaluate("document.documentElement.scrollWidth") <= 360

    english.get_by_role("button", name="Español").click()
    expect(english.locator("#messages")).to_contain_text("Ese fue el último intento para esta pregunta.")
    expect(english.get_by_role("button", name="English")).to_be_visible()
    english.get_by_role("button", name="Steam").click()
    expect(english.locator("#messages .answer .badge").last).to_have_text("Correcto")
