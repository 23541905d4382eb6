"""A teacher uploads through the dialog, and a student's browser plays what was uploaded."""

import socket
from urllib.parse import urlsplit

import psutil
import pytest
import requests
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from activities.tests.media_files import PDF, SRT, lesson, picture, silence
from opencompletion.tests.stack import join, link_to

RECORD = """async () => {
  const canvas = document.createElement("canvas");
  const recorder = new MediaRecorder(canvas.captureStream(), { mimeType: "video/webm" });
  const pieces = [];
  recorder.ondataavailable = ({ data }) => data.size && pieces.push(data);
  recorder.start(50);
  while (pieces.length < 4) {
    Object.assign(canvas.getContext("2d"), { fillStyle: `hsl(${performance.now()} 80% 50%)` }).fillRect(0, 0, 300, 150);
    await new Promise((resolve) => setTimeout(resolve, 30));
  }
  await new Promise((resolve) => { recorder.onstop = resolve; recorder.stop(); });
  return [...new Uint8Array(await new Blob(pieces).arrayBuffer())];
}"""
OPEN = "async () => { window.picked = (await import('/static/js/editor/media.js')).pickMedia(); }"
LOADED = """([selector, event]) => new Promise((resolve, reject) => {
  const element = document.querySelector(selector);
  element.onerror = reject;
  if (element.readyState >= 2) resolve(); else element.addEventListener(event, () => resolve());
})"""
SEEK = """async (audio) => {
  await audio.play();
  await new Promise((resolve) => Object.assign(audio, { onseeked: resolve, currentTime: 390 }));
}"""


class Dialog:
    def __init__(self, page, folder):
        self.page, self.box, self.folder = page, page.locator("#media"), folder

    def upload(self, name, data, label="Upload a file"):
        if not self.box.is_visible():
            self.page.evaluate(OPEN)
        (self.folder / name).write_bytes(data)
        self.box.get_by_label(label).set_input_files(self.folder / name)

    def insert(self):
        self.box.get_by_role("button", name="Insert").press("Enter")
        expect(self.box).to_be_hidden()
        return self.page.evaluate("window.picked")


@pytest.fixture
def dialog(site, admin_page, tmp_path):
    (tmp_path / "lava.yaml").write_text(lesson("Soon."))
    site.manage("import_activity", tmp_path / "lava.yaml", "--slug", "lava")
    admin_page.goto(f"{site.url}/admin/activity/lava/edit/")
    return Dialog(admin_page, tmp_path)


def memory(site):
    [web] = [each for each in psutil.Process(site.process.pid).children(True) if "daphne" in each.cmdline()]
    return web.memory_info().rss


def test_uploads_reach_a_student_and_no_stranger(site, dialog, new_page, tmp_path):
    box = dialog.box
    dialog.upload("page.png", b"<html>")
    expect(box.get_by_role("alert")).to_contain_text("not really a picture")
    dialog.upload("Lava Map.png", picture(size=(480, 120)))
    expect(box.get_by_label("Alt text")).to_be_focused()
    dialog.page.keyboard.press("Enter")
    expect(box.get_by_role("alert")).to_contain_text("Describe the picture")
    dialog.page.keyboard.type("Lava reaches the sea")
    assert not Axe().run(dialog.page, context="#media").response["violations"]
    blocks = [dialog.insert()]

    dialog.upload("flow.webm", bytes(dialog.page.evaluate(RECORD)))
    expect(box.get_by_label("Upload captions")).to_be_focused()
    dialog.upload("flow.srt", SRT.encode("cp1252"), "Upload captions")
    expect(box.get_by_label("Captions to show")).to_have_value("flow.vtt")
    blocks.append(dialog.insert())

    dialog.upload("talk.wav", silence(400))
    box.get_by_label("Transcript").fill("Hush, <b>{{username}}</b>.")
    blocks.append(dialog.insert())

    dialog.upload("spare.pdf", PDF)
    box.get_by_role("button", name="Choose another").click()
    assert not Axe().run(dialog.page, context="#media").response["violations"]
    dialog.page.once("dialog", lambda question: question.accept())
    box.get_by_role("button", name="Remove spare.pdf").press("Enter")
    expect(box.get_by_role("listitem")).to_have_count(4)
    dialog.page.keyboard.press("Escape")
    assert dialog.page.evaluate("window.picked") is None

    (tmp_path / "lava.yaml").write_text(lesson(*blocks))
    link = link_to(site, tmp_path / "lava.yaml")
    student = join(new_page, link, "Student")
    image = student.get_by_alt_text("Lava reaches the sea")
    assert image.evaluate("image => image.decode().then(() => image.naturalWidth)") == 480
    student.locator("video").evaluate("video => video.play()")
    assert student.locator("video").evaluate("video => video.videoWidth") == 300
    student.evaluate(LOADED, ["track", "load"])
    assert student.locator("track").evaluate("({ track }) => [track.mode, track.cues[0].text]") == [
        "showing",
        "Café lava",
    ]
    student.locator("audio").evaluate(SEEK)
    assert student.locator("audio").evaluate("audio => audio.currentTime") >= 390
    expect(student.locator(".prose details")).to_contain_text("Hush, <b>{{username}}</b>.")

    for stranger in (new_page(site.url), join(new_page, link, "In another room")):
        assert stranger.request.get(student.url + "media/lava-map.png").status == 404

    # Ten readers who stop reading a 38 MB file, while an eleventh takes all of it.
    address, before = urlsplit(student.url), memory(site)
    cookies = "; ".join(f"{cookie['name']}={cookie['value']}" for cookie in student.context.cookies())
    request = f"GET {address.path}media/talk.wav HTTP/1.1\r\nHost: {address.netloc}\r\nCookie: {cookies}\r\n\r\n"
    readers = [socket.create_connection((address.hostname, address.port)) for _reader in range(10)]
    for reader in readers:
        reader.sendall(request.encode())
        assert reader.recv(12) == b"HTTP/1.1 200"
    assert requests.get(student.url + "media/talk.wav", headers={"Cookie": cookies}).content == silence(400)
    grown = memory(site) - before
    for reader in readers:
        reader.close()
    assert grown < 80_000_000
