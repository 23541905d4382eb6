from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

NOTES = b"""# Volcanoes

## Magma

Magma is molten rock that lies beneath the surface of the Earth. It forms where the hot mantle partly melts.
Magma rises because it is less dense than the solid rock around it. It collects in chambers a few kilometres down.
Dissolved gases form bubbles as the pressure on the magma falls. Sticky magma traps those bubbles and erupts violently.

## Lava

Lava is the name for molten rock once it reaches the open air. Runny lava spreads widely and builds shield volcanoes.
Thick lava piles up near the vent and builds steep domes. Lava that cools very quickly turns into volcanic glass.
Lava that erupts under water hardens into rounded pillows. Weathered lava gives farmers unusually fertile soil.
"""


def test_from_an_upload_to_a_published_course(site, site_model, admin_page):
    page = admin_page

    def press(name):
        page.get_by_role("button", name=name, exact=True).first.click()

    def sound():
        assert not Axe().run(page).response["violations"]

    page.goto(f"{site.url}/admin/courses/")
    page.get_by_role("link", name="Draft from documents").click()
    files = {"volcanoes.md": NOTES, "broken.pdf": b"not a PDF"}
    page.get_by_label("Documents").set_input_files(
        [{"name": name, "mimeType": "text/plain", "buffer": data} for name, data in files.items()]
    )
    press("Propose an outline")
    expect(page.get_by_role("alert")).to_contain_text("broken.pdf")
    sound()
    press("Propose an outline")

    first = page.locator("#skill-1")
    first.get_by_label("Title", exact=True).fill("Molten rock")
    first.get_by_text("Rests on").click()
    expect(first.get_by_text("volcanoes.md, p. 1").first).to_be_visible()
    sound()
    asked = len(site_model.calls("draft"))
    with site_model.holding("draft"):
        press("Approve and write")
        site_model.wait_for(asked + 1, "draft")
        press("Cancel")
        expect(page.get_by_text("Drafting has stopped")).to_be_visible()
        sound()
    press("Resume")
    expect(page.get_by_text("Read it, then publish")).to_be_visible(timeout=60_000)

    page.get_by_role("link", name="Molten rock").click()
    expect(page.get_by_role("region", name="Its sources")).to_contain_text("Magma is molten rock")
    expect(page.get_by_text("Correct", exact=True).first).to_be_visible()
    page.get_by_text("Redo this step").first.click()
    page.get_by_label("What should change?").first.fill("Say why it rises")
    sound()
    site_model.script("Magma rises because it is less dense than solid rock, as a cork does.", purpose="draft")
    press("Redo")
    expect(page.get_by_role("region", name="Step 1")).to_contain_text("as a cork does")

    page.locator(".eyebrow a").click()
    press("Publish")
    expect(page.get_by_text("Version 1, published")).to_be_visible()
    expect(page.get_by_role("link", name="Make a class")).to_be_visible()


def test_the_site_menu_closes_on_escape_and_on_a_click_outside(site, admin_page):
    admin_page.goto(f"{site.url}/admin/courses/")
    for leave in (lambda: admin_page.keyboard.press("Escape"), admin_page.locator("h1").click):
        admin_page.locator(".top-menu summary").click()
        expect(admin_page.get_by_role("link", name="Model usage")).to_be_visible()
        leave()
        expect(admin_page.get_by_role("link", name="Model usage")).to_be_hidden()
