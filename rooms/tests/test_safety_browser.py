from playwright.sync_api import expect

from opencompletion.tests.stack import answer, join, link_to
from rooms.tests.conftest import VOLCANOES


def use_tool(page, message, label):
    message.hover()
    message.locator(".tools").click()
    page.locator("#message-menu").get_by_text(label).click()


def test_a_message_is_flagged_reported_and_hidden_and_its_author_removed(site, new_page, admin_page):
    link = link_to(site, VOLCANOES, "--together")
    author, classmate = join(new_page, link, "First student"), join(new_page, link, "Second student")
    admin_page.goto(author.url)
    answer(author, "nobody likes you")
    expect(author.locator("#messages")).to_contain_text("you are not alone")

    use_tool(classmate, classmate.locator("#messages .answer.done"), "Report to the teacher")
    expect(classmate.locator("#safety")).to_contain_text("Reported")
    expect(classmate.locator("#messages")).not_to_contain_text("you are not alone")

    said = admin_page.locator("#messages .answer.done")
    use_tool(admin_page, said, "Hide from students")
    expect(said.locator(".hidden-mark")).to_be_visible()
    expect(said).to_contain_text("nobody likes you")
    expect(classmate.locator("#messages")).not_to_contain_text("nobody likes you")

    use_tool(admin_page, said, "Remove this student")
    expect(author.locator("#messages")).to_have_count(0)
    admin_page.goto(f"{site.url}/admin/flags/")
    expect(admin_page.locator(".flag")).to_have_count(2)
