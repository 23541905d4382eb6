import pytest
from playwright.sync_api import expect

from opencompletion.launch import launched
from opencompletion.tests.stack import answer, join, link_to
from rooms.tests.conftest import VOLCANOES
from rooms.tests.sockets import Browser


@pytest.mark.slow
def test_a_student_sees_their_place_until_their_turn_comes(site_model, new_page):
    with launched(site_model.env | {"MODEL_CALLS_AT_ONCE_1": "1"}) as site:
        link = link_to(site, VOLCANOES)
        others = [Browser(link, f"Student {number}") for number in range(3)]
        page = join(new_page, link, "Last student")
        with site_model.holding():
            for number, other in enumerate(others):
                key = other.answer(f"magma {number}")
                other.until(lambda key=key, other=other: key in other.answers)
            answer(page, "molten rock")
            expect(page.locator(".answer .queued")).to_have_text("3 answers are ahead of yours.")
            expect(page.get_by_role("status").filter(has_text="3 answers are ahead")).to_have_count(1)
            page.reload()
            expect(page.locator(".answer .queued")).to_have_text("3 answers are ahead of yours.")
        expect(page.locator(".feedback .prose")).to_be_visible()
        expect(page.locator(".queued")).to_have_count(0)
        assert "Traceback" not in site.output(), site.output()
