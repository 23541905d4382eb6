from html.parser import HTMLParser
from io import BytesIO

import pytest
from django.core.files.base import ContentFile
from hypothesis import given
from hypothesis import strategies as st
from PIL import ExifTags, Image

from activities import attachments, drafts
from activities.attachments import BadAttachment
from activities.media import captions, kinds, markup, pictures
from activities.publishing import publish
from activities.rendering import render
from activities.tests.media_files import MP4, PDF, SRT, lesson, picture

VTT = ("WEBVTT\n\n00:00:00.000 --> 00:00:05.000\nCafé lava\n\n00:00:05.500 --> 00:00:07.000\nIt cools.\n").encode()


@pytest.fixture
def activity(teacher, settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path
    return publish(lesson("![A map](media/map.png)"), owner=teacher).activity


def stored(folder):
    return [path for path in folder.rglob("*") if path.is_file()]


@pytest.mark.parametrize(
    ("given_name", "name"),
    [
        ("My Map (1).PNG", "my-map-1.png"),
        ("C:\\photos\\..\\map.png", "map.png"),
        ("../../map.png", "map.png"),
        ("???.png", "picture.png"),
        ("地図.png", "地図.png"),
        ("really-a-png.jpg", "really-a-png.png"),
        ("a" * 300 + ".png", "a" * 80 + ".png"),
    ],
)
def test_names_are_safe_and_can_be_shown(activity, given_name, name):
    added = attachments.add(activity, given_name, ContentFile(picture()))
    assert (added.name, added.file.read()) == (name, picture())
    assert "<img" in render(markup.picture(name, "A map"))
    assert attachments.used_in(activity, markup.picture(name, "A map")) == [added]


def test_a_file_never_changes(activity, tmp_path):
    first = attachments.add(activity, "map.png", picture())
    assert attachments.add(activity, "map.png", picture(colour="red")).name == "map-2.png"
    assert attachments.add(activity, "map.png", picture(), keep_name=True) == first
    with pytest.raises(BadAttachment, match="different file"):
        attachments.add(activity, "map.png", picture(colour="blue"), keep_name=True)
    assert activity.attachments.get(name="map.png").file.read() == picture()
    assert len(stored(tmp_path)) == 2


@pytest.mark.parametrize(
    ("name", "data", "why"),
    [
        ("a.svg", b"<svg/>", "cannot be shown"),
        ("a.html", b"<p>", "cannot be shown"),
        ("a.png", b"<svg/>", "not really a picture"),
        ("a.png", picture()[:60], "damaged"),
        ("a.pdf", b"<html>%PDF-", "not really a .pdf"),
        ("a.mp4", PDF, "not really a .mp4"),
        ("a.mp3", MP4, "not really a .mp3"),
        ("a.vtt", b"<html>", "no timed captions"),
        ("a.srt", b"1\n00:00:01 -> 00:00:02\nHi", "cannot be read"),
        ("a.mp4", b"", "empty"),
        ("a.srt", bytes(2 * kinds.MB + 1), "larger than 2 MB"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusals_name_the_file_and_the_cause(activity, tmp_path, name, data, why):
    with pytest.raises(BadAttachment, match=f"^{name}: .*{why}"):
        attachments.add(activity, name, data)
    assert not stored(tmp_path)


def test_limits_of_pixels_and_files(activity, monkeypatch):
    monkeypatch.setattr(pictures, "MOST_PIXELS", 100)
    monkeypatch.setattr(attachments, "MOST_FILES", 1)
    with pytest.raises(BadAttachment, match="pixels"):
        attachments.add(activity, "a.png", picture())
    attachments.add(activity, "a.pdf", PDF)
    with pytest.raises(BadAttachment, match="at most 1 files"):
        attachments.add(activity, "b.pdf", PDF)


@pytest.mark.parametrize("format", ["JPEG", "PNG", "WEBP"])
def test_a_photo_loses_its_location_and_stays_upright(format):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    exif[ExifTags.IFD.GPSInfo] = {ExifTags.GPS.GPSMapDatum: "HOME ADDRESS"}
    photo = picture(format, exif=exif, xmp=b"HOME ADDRESS", comment=b"HOME ADDRESS")
    assert b"HOME ADDRESS" in photo
    cleaned = pictures.clean(photo)[1]
    assert b"HOME ADDRESS" not in cleaned
    assert (Image.open(BytesIO(cleaned)).size, dict(Image.open(BytesIO(cleaned)).getexif())) == ((40, 60), {})
    assert pictures.clean(cleaned)[1] == cleaned


@pytest.mark.parametrize("format", ["GIF", "WEBP"])
def test_an_animation_keeps_its_frames(format):
    frames = [Image.new("RGB", (60, 40), "red")]
    data = picture(format, save_all=True, append_images=frames, duration=70, comment=b"HOME", xmp=b"HOME")
    cleaned = pictures.clean(data)[1]
    animation = Image.open(BytesIO(cleaned))
    animation.load()
    assert b"HOME" not in cleaned and (animation.n_frames, animation.info["duration"]) == (2, 70)


def test_a_large_photo_is_made_smaller():
    assert Image.open(BytesIO(pictures.clean(picture("JPEG", (5120, 200)))[1])).size == (2560, 100)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("text", [SRT, SRT.replace("\n", "\r\n"), "\n" + SRT.replace("\n\n", "\n"), VTT.decode()])
def test_captions_as_people_save_them(text, encoding):
    assert captions.to_webvtt(text.encode(encoding)) == VTT


def test_srt_styling_is_dropped_and_its_words_kept():
    converted = captions.to_webvtt(b'1\n0:0:1,5 --> 0:0:2,0\n{\\an8}<font color="red"><i>1 < 2</i></font>')
    assert converted.endswith(b"00:00:01.500 --> 00:00:02.000\n<i>1 &lt; 2</i>\n")


def test_missing_files(activity):
    attachments.add(activity, "map.png", picture())
    text = '![](media/map.png) <video src="media/a.mp4"> ![](media/b.svg) https://far.example/media/c.png media/a.mp4'
    assert attachments.missing(activity, text) == ["a.mp4", "b.svg"]


def test_copies_outlive_their_original(activity, teacher, colleague, tmp_path, django_capture_on_commit_callbacks):
    attachments.add(activity, "map.png", picture())
    attachments.add(activity, "answers.pdf", PDF)
    own, theirs = (drafts.create(activity.published.source, owner) for owner in (teacher, colleague))
    for copy in (own, theirs):
        attachments.copy_all(activity, copy)
    assert own.attachments.count() == 2
    with django_capture_on_commit_callbacks(execute=True):
        attachments.delete_all(activity)
        attachments.delete_all(own)
    assert theirs.attachments.get().file.read() == picture()
    assert len(stored(tmp_path)) == 1


def test_only_an_unused_file_is_removed(activity, teacher):
    drafts.save(drafts.of(activity), lesson("[Notes](media/notes.pdf)"), teacher)
    for name, data in {"map.png": picture(), "notes.pdf": PDF}.items():
        with pytest.raises(BadAttachment, match="is used"):
            attachments.remove(attachments.add(activity, name, data))
    attachments.remove(attachments.add(activity, "spare.pdf", PDF))
    assert activity.attachments.count() == 2


class Shown(HTMLParser):
    def __init__(self, markdown):
        super().__init__()
        self.tags = []
        self.feed(render(markdown))

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))


@given(st.text("ab \n\"'<>&;#[]()*_`{}$\\!|~é", max_size=12))
def test_alt_text_stays_text(alt):
    written = markup.picture("a.png", alt)
    assert dict(Shown(written).tags)["img"] == {"src": "media/a.png", "alt": " ".join(alt.split())}
    assert "{" not in written


@pytest.mark.parametrize("tag", ["audio", "video", "source", "track"])
@pytest.mark.parametrize("address", ["https://far.example/media/a.mp4", "/admin/", "media/../a.mp4", "data:,a"])
def test_players_load_only_uploaded_files(tag, address):
    shown = dict(Shown(f'![](media/a.png) <{tag} src="{address}" poster="{address}" autoplay onplay="a()">').tags)
    assert set(shown[tag]) <= {"controls", "preload", "playsinline"}


def test_a_lesson_about_html_can_mention_a_player():
    assert render("Use <video> here") == "<p>Use &lt;video&gt; here</p>"
