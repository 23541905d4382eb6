import pytest
from asgiref.sync import async_to_sync

from activities import attachments, drafts
from activities.publishing import publish
from activities.tests.media_files import MP4, PDF, lesson, picture
from rooms import assigning
from rooms.tests.conftest import Student


@pytest.fixture
def activity(teacher, settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path
    activity = publish(lesson("[Notes](media/notes.pdf)"), owner=teacher).activity
    drafts.save(drafts.of(activity), lesson("[Answers](media/answers.pdf)"), teacher)
    for name, data in {"notes.pdf": PDF, "answers.pdf": PDF, "map.png": picture(), "film.mp4": MP4}.items():
        attachments.add(activity, name, data)
    return activity


@pytest.fixture
def media(activity, teacher, client):
    """The address of a room's files, with its student signed in."""
    student = Student(assigning.assign(activity, teacher), "Student")
    client.force_login(student.user)
    return f"{student.room.get_absolute_url()}media/"


@async_to_sync
async def content(response):
    return b"".join([piece async for piece in response.streaming_content])


@pytest.mark.parametrize(
    ("asked", "status", "part"),
    [
        ("", 200, slice(None)),
        ("bytes=0-1", 206, slice(0, 2)),
        ("bytes=0-", 206, slice(None)),
        ("bytes=5-600000", 206, slice(5, 600_001)),
        ("bytes=-7", 206, slice(-7, None)),
        ("bytes=700000-9999999", 206, slice(700_000, None)),
        ("bytes=0-1,5-6", 200, slice(None)),
        ("bytes=x", 200, slice(None)),
    ],
)
def test_ranges(client, media, asked, status, part):
    response = client.get(media + "notes.pdf", headers={"Range": asked})
    assert (response.status_code, int(response["Content-Length"])) == (status, len(PDF[part]))
    assert content(response) == PDF[part]
    span = range(len(PDF))[part]
    assert response.get("Content-Range") == (f"bytes {span[0]}-{span[-1]}/{len(PDF)}" if status == 206 else None)


def test_headers(client, media, django_assert_num_queries):
    with django_assert_num_queries(5):
        response = client.get(media + "notes.pdf")
    assert (response["Content-Type"], response["X-Content-Type-Options"]) == ("application/pdf", "nosniff")
    assert "script-src 'none'" in response["Content-Security-Policy"]
    for headers, status in [
        ({"If-None-Match": response["ETag"]}, 304),
        ({"Range": f"bytes={len(PDF)}-"}, 416),
        ({"Range": "bytes=0-1", "If-Range": '"other"'}, 200),
    ]:
        assert client.get(media + "notes.pdf", headers=headers).status_code == status


def test_a_room_has_only_the_files_of_the_versions_it_has_played(client, media, activity, teacher):
    assert client.get(media + "answers.pdf").status_code == 404
    drafts.publish(drafts.of(activity), teacher)
    assert client.get(media + "answers.pdf").status_code == 404
    assert client.get(media + "notes.pdf").status_code == 200


def test_who_may_fetch_a_file(client, media, activity, teacher, colleague):
    in_editor = f"/admin/activity/{activity.slug}/edit/media/answers.pdf"
    assert client.get(in_editor).status_code == 404
    for user, status in [(teacher, 200), (colleague, 404)]:
        client.force_login(user)
        assert [client.get(url).status_code for url in (media + "notes.pdf", in_editor)] == [status, status]


@pytest.mark.parametrize(
    ("sent", "expected"),
    [
        ({"name": "map.png", "alt": " "}, "Describe the picture"),
        ({"name": "map.png", "decorative": True}, "![](media/map.png)"),
        ({"name": "film.mp4"}, "Add captions"),
        ({"name": "film.mp4", "captions": "map.png"}, "Add captions"),
        ({"name": "film.mp4", "silent": True}, '<video controls src="media/film.mp4"></video>'),
        ({"name": "notes.pdf", "title": "Notes"}, "[Notes (PDF)](media/notes.pdf)"),
        ({"name": "gone.png"}, "gone.png has been removed"),
    ],
)
def test_a_file_is_described_before_it_is_inserted(client, activity, teacher, sent, expected):
    client.force_login(teacher)
    [reply] = (
        client.post(f"/admin/activity/{activity.slug}/edit/media/describe/", sent, "application/json").json().values()
    )
    assert reply.startswith(expected)
