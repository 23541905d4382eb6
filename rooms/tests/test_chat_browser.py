from playwright.sync_api import expect

from bench.mock_model import Reply, picture
from opencompletion.tests.stack import answer, join, link_to
from rooms.tests.conftest import VOLCANOES


def chat(page, text):
    page.get_by_label("Chat message").fill(text)
    page.keyboard.press("Enter")


def use_tool(page, message, name):
    message.get_by_role("button", name="Message options").click()
    page.get_by_role("group", name="Message options").get_by_role("button", name=name, exact=True).click()


def test_two_people_and_the_model(site, site_model, new_page):
    link = link_to(site, VOLCANOES, "--together")
    site.manage("shell", "-c", "from rooms.models import Assignment; Assignment.objects.update(model_chat=True)")
    one, two = (join(new_page, link, name) for name in ("First student", "Second student"))
    for page in (one, two):
        page.get_by_role("button", name="Chat instead").click()
        expect(page.get_by_label("Your answer")).to_be_hidden()

    connected = []
    two.route_web_socket("**/ws/**", lambda socket: connected and socket.connect_to_server())
    two.reload()
    chat(two, "/shrug helo")
    expect(two.get_by_text("On its way")).to_be_visible()
    connected.append(True)
    two.reload()
    expect(one.locator(".message.chat .prose")).to_have_text(["/shrug helo"])
    use_tool(two, two.locator(".message.chat"), "Edit")
    two.get_by_label("New wording").fill("hello")
    two.get_by_role("button", name="Save").click()
    expect(one.locator(".message.chat .prose")).to_have_text(["hello"])

    site_model.script(Reply("Once upon a time " * 500, token_delay=0.05), "A grey circle.", purpose="chat")
    one.get_by_label("Talk to").select_option("MODEL_1")
    chat(one, "Tell a story")
    expect(two.locator(".from-model .streaming")).to_contain_text("Once upon a time")
    expect(two.get_by_role("button", name="Stop the reply")).to_be_hidden()
    one.get_by_role("button", name="Stop the reply").click()
    expect(two.locator(".from-model .outcome")).to_have_text("Stopped")
    expect(two.locator(".from-model .prose")).to_contain_text("Once upon a time")

    one.locator("#chat-file").set_input_files({"name": "a.png", "mimeType": "image/png", "buffer": picture()})
    chat(one, "What is this?")
    expect(two.get_by_text("A grey circle.").first).to_be_visible()
    expect(two.locator(".message.chat img")).to_have_js_property("naturalWidth", 256)

    two.on("dialog", lambda dialog: dialog.accept())
    use_tool(two, two.locator(".message.chat").first, "Delete")
    expect(one.locator(".message.deleted")).to_be_visible()

    one.get_by_role("button", name="Back to the activity").click()
    answer(one, "/help")
    one.get_by_role("button", name="About this activity").click()
    expect(one.get_by_role("dialog")).to_contain_text("3 attempts left")
    assert not site_model.calls("classify")
    assert site_model.abandoned == 1
