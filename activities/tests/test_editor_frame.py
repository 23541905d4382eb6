import codecs

import pytest
from hypothesis import given
from hypothesis import strategies as st

from activities import drafts, publishing
from activities.editor.differences import combine, compare
from activities.format import decode
from activities.tests.test_drafts import identities, lesson
from activities.tests.test_format_problems import CLEAN, in_transition, swap

texts = st.lists(st.sampled_from(["a\n", "b\r\n", "c\n", "\n", "d"]), max_size=8).map("".join)


@pytest.fixture
def activity(teacher, client):
    client.force_login(teacher)
    return drafts.create(lesson("a", "b"), teacher)


def url(activity, path=""):
    return f"/admin/activity/{activity.slug}/edit/{path}"


def send(client, activity, path, **data):
    activity.refresh_from_db()
    return client.post(url(activity, path), {"revision": drafts.of(activity).revision} | data, "application/json")


@given(texts, texts)
def test_a_change_on_one_side_or_the_same_on_both_is_kept_exactly(base, changed):
    assert combine(base, changed, base) == combine(base, base, changed) == combine(base, changed, changed) == changed


def test_changes_combine_only_when_they_are_apart():
    assert combine("a\nb\nc\n", "A\nb\nc\n", "a\nb\nC\nd\n") == "A\nb\nC\nd\n"
    assert combine("a\nb\nc\n", "a\nB\nc\n", "a\nc\n") is None
    assert combine("a\n", "a\nb\n", "a\nc\n") is None


def test_differences_name_the_step_and_mark_the_words():
    lines = compare(CLEAN, swap("tadpole", "larva").replace("\n", "\r\n")).lines
    assert lines[0].runs == [("frog", False)]
    marked = [(line.kind, line.number, text) for line in lines for text, changed in line.runs if changed]
    assert marked == [("removed", 7, "tadpole"), ("added", 7, "larva")]


def test_the_title_follows_the_draft_until_it_is_published(client, activity):
    for source, title in [("title: Newts\n" + CLEAN, "Newts"), ("title: [", "Newts"), (CLEAN, "Pond")]:
        send(client, activity, "save/", source=source)
        activity.refresh_from_db()
        assert activity.title == title
    send(client, activity, "publish/")
    send(client, activity, "save/", source="title: Toads\n" + CLEAN)
    activity.refresh_from_db()
    assert activity.title == "Pond"


def test_publishing_twice_makes_one_version(client, activity):
    assert [send(client, activity, "publish/").json()["draft"]["version"] for _ in range(2)] == [1, 1]


def test_a_restore_across_a_rename_keeps_each_steps_identity(client, activity, teacher):
    draft = drafts.of(activity)
    first = drafts.publish(draft, teacher)
    drafts.save(draft, lesson("c", "a", "b"), teacher, {"s:a": "s:c"})
    drafts.publish(draft, teacher)
    client.post(url(activity, "history/1/restore/"), {"revision": draft.revision})
    assert send(client, activity, "publish/").json()["draft"]["version"] == 3
    assert identities(activity.versions.get(number=3)) == identities(first)


def test_history_compares_and_never_restores_over_unseen_work(client, activity):
    seen = send(client, activity, "publish/").json()["draft"]["revision"]
    assert "restoring replaces them" not in client.get(url(activity, "history/")).text
    changed = lesson("a", "b", text="<script>")
    send(client, activity, "save/", source=changed)
    page = client.post(url(activity, "history/1/restore/"), {"revision": seen}, follow=True).text
    assert "Nothing was restored" in page and "restoring replaces them" in page
    assert "<mark>&lt;script&gt;</mark>" in page
    assert client.get(url(activity, "history/draft/download/")).text == changed
    assert client.get(url(activity, "history/?from=seven")).status_code == 404


def test_history_takes_no_more_queries_for_more_versions(client, activity, teacher, django_assert_max_num_queries):
    for _ in range(20):
        publishing.publish(CLEAN, activity=activity, owner=teacher)
    with django_assert_max_num_queries(10):
        assert "Older" in client.get(url(activity, "history/")).text


def test_another_teacher_finds_nothing(client, activity, colleague):
    send(client, activity, "publish/")
    client.force_login(colleague)
    for path in ["", "history/", "history/draft/download/", "history/1/download/"]:
        assert client.get(url(activity, path)).status_code == 404
    for path in ["save/", "publish/", "conflict/", "help/", "history/1/restore/"]:
        assert send(client, activity, path).status_code == 404


@pytest.mark.parametrize(
    ("mark", "encoding"),
    [
        (codecs.BOM_UTF8, "utf-8"),
        (codecs.BOM_UTF16_LE, "utf-16-le"),
        (codecs.BOM_UTF16_BE, "utf-16-be"),
        (b"", "cp1252"),
    ],
)
@pytest.mark.parametrize(
    ("source", "fix"),
    [
        (swap("        title: Frog", "\ttitle: Frog # here"), "spaces"),
        (swap("title: Frog", "title: Frog: a life # here"), "double quotes"),
        (swap("buckets: [correct, incorrect]", "“buckets”: [correct, incorrect] # here"), "curly quotes"),
        (swap("buckets: [correct, incorrect]", "bukets: [correct, incorrect] # here"), "'buckets'?"),
        (swap("transitions:", "transitons: # here"), "'transitions'?"),
        (swap("question: What does a tadpole become?", "qestion: What? # here"), "'question'?"),
        (swap("content_blocks: [Goodbye]", "content_block: [Goodbye] # here"), "'content_blocks'?"),
        (in_transition("next_section_and_step: pond:bnak # here"), "'pond:bank'?"),
    ],
    ids=["tab", "colon", "curly", "buckets", "transitions", "question", "blocks", "target"],
)
def test_a_slip_is_one_error_on_its_line_however_the_file_was_saved(source, fix, mark, encoding):
    saved = mark + f"# Année “one”\n{source}".replace("\n", "\r\n").encode(encoding)
    (problem,) = publishing.read(decode(saved)).problems
    assert problem.severity == "error" and fix in problem.fix
    assert source.splitlines()[problem.line - 2].endswith("# here")
