import io
import zipfile
from unicodedata import normalize

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError, call_command
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from activities import drafts
from activities.models import Activity
from activities.studio import parcels
from activities.tests.test_publishing import SOURCE, UPLOAD

PICTURED = SOURCE.replace("[Hello]", '["![A café](media/café.png)"]')
AIKEN = "Which is a planet?\nA. The Sun\nB. Mars\nANSWER: B\n"


def png(colour="red"):
    Image.new("RGB", (4, 4), colour).save(file := io.BytesIO(), "PNG")
    return file.getvalue()


def zipped(files):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return file.getvalue()


def unzipped(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


@pytest.fixture
def upload(client, teacher, settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path / "files"
    client.force_login(teacher)

    def send(files, url=UPLOAD):
        chosen = [
            SimpleUploadedFile(name, each.encode() if isinstance(each, str) else each) for name, each in files.items()
        ]
        return client.post(url, {"file": chosen}, follow=True)

    return send


def test_each_file_has_its_own_result(upload):
    files = {"good.yaml": SOURCE, "bad.yml": "sections: [", "quiz.txt": AIKEN, "notes.docx": "PK", "empty.yaml": ""}
    page = upload(files | {"README": "Enjoy.", "broken.zip": "no", "binary.yaml": b"a\0\0\0b"})
    results = {each["filename"]: (bool(each["slug"]), each["published"]) for each in page.context["results"]}
    refused = dict.fromkeys(["README", "notes.docx", "empty.yaml", "broken.zip", "binary.yaml"], (False, False))
    assert results == {"good.yaml": (True, True), "bad.yml": (True, False), "quiz.txt": (True, False)} | refused
    assert Activity.objects.get(slug="bad").draft.source == "sections: ["
    assert "/admin/activity/bad/edit/" in page.text


def test_a_zip_from_a_mac_brings_each_folders_media(upload, client):
    files = {
        "Term/one/a.yaml": PICTURED,
        normalize("NFD", "Term/one/media/café.png"): png(),
        "Term/one/media/spare.png": png("blue"),
        "Term/one/media/run.exe": "MZ",
        "Term\\two\\b.yaml": PICTURED.replace("Señales", "Other"),
        "Term/.DS_Store": "x",
        "__MACOSX/Term/one/._a.yaml": "x",
    }
    first, second = upload({"term.ZIP": zipped(files)}).context["results"]
    assert [[reason.split(":")[0] for reason in each["left_out"]] for each in (first, second)] == [
        ["run.exe"],
        ["café.png"],
    ]
    assert Activity.objects.get(slug="señales").attachments.count() == 2
    download = unzipped(client.get("/admin/activity/señales/download/").getvalue())
    assert (set(download), download["señales.yaml"]) == ({"señales.yaml", "media/café.png"}, PICTURED.encode())


@pytest.mark.parametrize(
    ("files", "reason"),
    [
        ({f"{number}.yaml": SOURCE for number in range(101)}, "at most 100"),
        ({f"media/{number}.png": "" for number in range(2001)}, "more than 2000 files"),
        ({"a.yaml": " " * 3_000_000}, "larger than 2 MB"),
        ({"a.yaml": " " * 5_000_000}, "unpacks to more than 4 MB"),
        ({".DS_Store": ""}, "holds no activity"),
        ({"inner.zip": zipped({"a.yaml": SOURCE})}, "not an activity"),
    ],
)
def test_a_zip_past_a_limit_adds_nothing(upload, monkeypatch, files, reason):
    monkeypatch.setattr(parcels, "MOST_BYTES", 4 * parcels.MEGABYTE)
    assert reason in upload({"a.zip": zipped(files)}).text
    assert not Activity.objects.exists()


@given(st.data())
def test_a_damaged_zip_is_read_rightly_or_refused(data):
    damaged = bytearray(zipped({"a.yaml": SOURCE}))
    damaged[data.draw(st.integers(0, len(damaged) - 1))] = data.draw(st.integers(0, 255))
    try:
        texts = [parcel.file.read() for parcel in parcels.unzip(io.BytesIO(damaged))]
    except parcels.BadParcel:
        return
    assert texts == [SOURCE.encode()]


def test_a_new_version_by_upload_leaves_the_draft_alone(upload, teacher):
    activity = drafts.create("work: in progress", teacher, "Work")
    url = f"{activity.get_absolute_url()}revise/"
    assert "Not published" in upload({"a.yaml": "sections: []"}, url).text
    assert "Version 1 is published" in upload({"a.zip": zipped({"a.yml": PICTURED, "media/café.png": png()})}, url).text
    activity = Activity.objects.get()
    assert (activity.draft.source, activity.attachments.count()) == ("work: in progress", 1)


def test_real_files_come_back_byte_for_byte(upload, client, real_activities, capsysbinary):
    files = {file.name: file.read_bytes() for file in real_activities.glob("*.yaml")}
    results = upload({"all.zip": zipped(files)}).context["results"]
    assert {
        each["filename"]: client.get(f"/admin/activity/{each['slug']}/download/").content for each in results
    } == files
    assert all(each["published"] for each in results)
    for number, name in enumerate(files):
        call_command("import_activity", real_activities / name, slug=f"real-{number}", stdout=io.StringIO())
        call_command("export_activity", f"real-{number}")
        assert capsysbinary.readouterr().out == files[name]


def test_media_travels_through_the_commands(upload, tmp_path):
    (tmp_path / "media").mkdir()
    (tmp_path / "media/café.png").write_bytes(png())
    (tmp_path / "media/unrelated.png").write_bytes(png("blue"))
    (tmp_path / "cafe.yaml").write_text(PICTURED)
    call_command("import_activity", tmp_path / "cafe.yaml")
    call_command("export_activity", "cafe", "--zip", tmp_path / "out.zip")
    for slug in ("cafe", "elsewhere"):
        call_command("import_activity", tmp_path / "out.zip", slug=slug, stderr=(notices := io.StringIO()))
        assert (Activity.objects.get(slug=slug).attachments.get().name, notices.getvalue()) == ("café.png", "")


def test_the_commands_cope_with_a_draft(teacher, capsysbinary):
    drafts.create("sections: [", teacher, "Rough")
    with pytest.raises(CommandError, match="not been published"):
        call_command("export_activity", "rough")
    with pytest.raises(CommandError, match="only a draft"):
        call_command("assign_activity", "rough")
    call_command("export_activity", "rough", "--draft")
    assert capsysbinary.readouterr().out == b"sections: ["
