"""A teacher who never sees YAML."""

from playwright.sync_api import expect

from opencompletion.tests.stack import answer, join


def start(site, page, title):
    page.goto(f"{site.url}/admin/activities/start/blank/")
    page.locator("main input[type=text]").fill(title)
    page.get_by_role("button", name="Start editing").click()
    return page.locator("#form")


def field(within, label):
    return within.get_by_label(label, exact=True)


def press(within, name):
    within.get_by_role("button", name=name, exact=True).click()


def is_open(form, title):
    expect(form.get_by_role("heading", level=2)).to_have_text(title)


def open_step(form, title):
    form.get_by_role("navigation").get_by_role("button", name=title).click()
    is_open(form, title)


def test_a_branching_lesson_is_built_tried_published_and_edited_during_play(site, admin_page, new_page):
    teacher, form = admin_page, start(site, admin_page, "The cave")
    field(form, "Question").fill("What should you take into a cave?")
    field(form, "What counts as right").fill("Any kind of light is correct.")
    right = form.get_by_role("group", name="Answer: correct")
    field(right, "Reply").fill("Good, now you can **see**.")
    right.get_by_text("Match rules and more").click()
    press(right, "Add an exact answer")
    field(right, "Exact answer").fill("a torch")
    press(form, "Add a hint")
    field(form, "Hint").fill("It is dark in there.")

    press(form, "Add a step")
    press(form, "Fork in the story")
    is_open(form, "Fork in the story")
    expect(field(form, "Title")).to_be_focused()
    teacher.keyboard.type("Two tunnels")
    field(form, "Question").fill("Which tunnel?")
    for index, (way, ending) in enumerate([("Left", "You find a lake."), ("Right", "You find gold.")]):
        field(form, f"Choice {index + 1}").fill(way)
        field(form, "Name").nth(index).fill(f"Goes {way}")
        field(form, "Then go to").nth(index).select_option(label="A new step…")
        is_open(form, "Text")
        field(form, "Title").fill(f"{way} ending")
        field(form, "Text").fill(ending)
        open_step(form, "Two tunnels")
    expect(teacher.locator("#problem-count")).to_be_hidden()

    preview = teacher.locator("#try")
    press(preview, "Restart")
    expect(preview.get_by_text("What should you take into a cave?")).to_be_visible()
    field(preview, "Your answer").fill("A torch!")
    press(preview, "Send")
    press(preview, "Left")
    expect(preview.get_by_text("You find a lake.")).to_be_visible()
    expect(preview.get_by_text("Activity complete")).to_be_visible()
    expect(preview.get_by_text("You find gold.")).to_have_count(0)

    press(teacher, "Publish")
    expect(teacher.get_by_text("Version 1 is live")).to_be_visible()
    link = site.url + site.manage("assign_activity", teacher.url.split("/")[5]).strip()
    early = join(new_page, link, "Early")
    answer(early, "a sandwich #incorrect")
    expect(early.get_by_text("It is dark in there.", exact=True)).to_be_visible()

    open_step(form, "Right ending")
    field(form, "Short name").fill("treasure")
    field(form, "Text").fill("You find silver.")
    press(teacher, "Publish")
    expect(teacher.get_by_text("Version 2 is live")).to_be_visible()

    for student, metal in [(early, "gold"), (join(new_page, link, "Late"), "silver")]:
        answer(student, "a torch")
        press(student, "Right")
        expect(student.get_by_text(f"You find {metal}.").first).to_be_visible()


def test_typing_survives_saving_refusal_and_a_lost_connection(site, admin_page):
    page, form = admin_page, start(site, admin_page, "Typing")
    held, text = [], field(form, "Text")
    page.route("**/form/change/", lambda route: held.append(route), times=1)
    with page.expect_request("**/form/change/"):
        text.press_sequentially("Half")
    page.keyboard.type(" and **more**")
    held[0].continue_()
    expect(form.locator("#b-text strong")).to_have_text("more")
    page.keyboard.type("!")
    expect(text).to_have_value("Half and **more**!")

    field(form, "Attempts").fill("lots")
    field(form, "Title").fill("Opening")
    is_open(form, "Opening")
    expect(form.get_by_text("Not saved: Enter a number")).to_be_visible()
    expect(field(form, "Attempts")).to_have_value("lots")
    field(form, "Attempts").fill("2")

    page.route("**/form/change/", lambda route: route.abort())
    field(form, "Question").fill("Still here?")
    press(form, "About this activity")
    expect(form.get_by_role("alert")).to_contain_text("did not answer")
    page.unroute("**/form/change/")
    open_step(form, "Opening")
    press(form, "Copy")
    expect(form.get_by_role("listitem")).to_have_count(2)
    page.reload()
    expect(field(form, "Question")).to_have_value("Still here?")
    expect(field(form, "Attempts")).to_have_value("2")


def test_steps_are_moved_by_keyboard_deleted_and_brought_back(site, admin_page):
    page, form = admin_page, start(site, admin_page, "Order")
    titles = form.locator("li .form-title")
    press(form, "Add a step")
    press(form, "Multiple choice")
    open_step(form, "Multiple choice")
    expect(form.locator("[aria-current]")).to_be_focused()
    page.keyboard.press("Alt+ArrowUp")
    expect(titles).to_have_text(["Multiple choice", "First question"])
    expect(form.locator("[aria-current]")).to_be_focused()
    press(form, "Delete")
    expect(titles).to_have_text(["First question"])
    press(form, "Undo")
    expect(titles).to_have_text(["Multiple choice", "First question"])
    press(form, "Undo")
    expect(titles).to_have_text(["First question", "Multiple choice"])
