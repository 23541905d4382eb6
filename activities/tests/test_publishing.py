import subprocess
import sys
from pathlib import Path

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError, call_command

from activities.models import Activity, Step
from activities.publishing import publish
from opencompletion.launch import python_env

SOURCE = """# A comment, with an accent: café
sections:
  - section_id: one
    title: Señales
    steps:
      - {step_id: hello, title: Hello, content_blocks: [Hello]}
"""
UPLOAD = "/admin/activities/activity/add/"


def test_a_step_keeps_its_identity_across_versions(db):
    activity = publish(SOURCE).activity
    version = publish(SOURCE + "      - {step_id: bye, title: Bye, content_blocks: [Bye]}\n", activity=activity)
    assert version.number == 2
    assert Step.objects.count() == 3
    assert Step.objects.filter(key="one:hello").values("identity").distinct().order_by().count() == 1


def test_two_teachers_with_one_title_do_not_overwrite_each_other(teacher, colleague):
    assert [publish(SOURCE, owner=owner).activity.slug for owner in (teacher, colleague)] == ["señales", "señales-2"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_an_upload_comes_back_as_written(client, teacher, encoding):
    client.force_login(teacher)
    page = client.post(UPLOAD, {"file": SimpleUploadedFile("a.yaml", SOURCE.encode(encoding))}).url
    assert client.get(f"{page}download/").content == SOURCE.encode()


def test_errors_are_shown_with_their_lines_and_the_text_is_kept(client, teacher):
    client.force_login(teacher)
    page = client.post(UPLOAD, {"source": SOURCE.replace("step_id", "stepid")}, follow=True).content.decode()
    assert "Line 6" in page
    draft = Activity.objects.get(published=None).draft
    assert draft.source == SOURCE.replace("step_id", "stepid")
    assert "/edit/" in page


def test_one_bad_file_imports_nothing(db, tmp_path):
    (tmp_path / "good.yaml").write_text(SOURCE)
    (tmp_path / "bad.yaml").write_text("sections: []")
    with pytest.raises(CommandError, match=r"bad.yaml:1:\d+: error"):
        call_command("import_activity", tmp_path / "good.yaml", tmp_path / "bad.yaml")
    assert not Activity.objects.exists()


def test_every_real_file_imports(db, real_activities):
    files = sorted(real_activities.glob("*.yaml"))
    call_command("import_activity", *files)
    sources = Activity.objects.values_list("published__source", flat=True)
    assert sorted(source.encode() for source in sources) == sorted(file.read_bytes() for file in files)


def test_the_commands_prepare_a_database_and_keep_every_byte(tmp_path):
    def manage(*args):
        env = {**python_env(), "OPENCOMPLETION_DATA_DIR": str(tmp_path / "data"), "LC_ALL": "C"}
        return subprocess.run(
            [sys.executable, "-m", "opencompletion", *args], env=env, cwd=tmp_path, capture_output=True
        )

    written = SOURCE.replace("\n", "\r\n").encode()
    Path(tmp_path / "My Lesson.yaml").write_bytes(written)
    assert manage("import_activity", "My Lesson.yaml").stdout == b"my-lesson: published version 1\n"
    assert manage("export_activity", "my-lesson").stdout == written
    missing = manage("export_activity", "my-leson")
    assert (missing.returncode, b"my-lesson" in missing.stderr) == (1, True)
