import pytest

from activities import drafts, publishing
from activities.models import Step


def lesson(*step_ids, text="Hello"):
    steps = "".join(f"      - {{step_id: {name}, title: T, content_blocks: [{text}]}}\n" for name in step_ids)
    return f"sections:\n  - section_id: s\n    title: Lesson\n    steps:\n{steps}"


def identities(version):
    return dict(Step.objects.filter(section__version=version).values_list("key", "identity"))


@pytest.fixture
def draft(teacher):
    draft = drafts.of(drafts.create(lesson("a", "b"), teacher))
    drafts.publish(draft, teacher)
    return draft


def test_a_stale_save_is_refused_and_changes_nothing(draft, teacher, colleague):
    stale = drafts.of(draft.activity)
    drafts.save(draft, lesson("a"), teacher)
    with pytest.raises(drafts.Conflict) as conflict:
        drafts.save(stale, lesson("b"), colleague)
    assert conflict.value.draft.source == drafts.of(draft.activity).source == lesson("a")


def test_an_invalid_draft_is_kept_but_not_published(draft, teacher):
    drafts.save(draft, "sections: [", teacher)
    with pytest.raises(publishing.InvalidActivity):
        drafts.publish(draft, teacher)
    assert drafts.of(draft.activity).source == "sections: ["
    assert draft.activity.versions.count() == 1


def test_identity_follows_renames_and_is_never_shared(draft, teacher):
    first = identities(draft.based_on)
    drafts.save(draft, lesson("c", "b"), teacher, {"s:a": "s:c"})
    drafts.save(draft, lesson("d", "b"), teacher, {"s:c": "s:d"})
    assert identities(drafts.publish(draft, teacher)) == {"s:d": first["s:a"], "s:b": first["s:b"]}
    drafts.save(draft, lesson("d", "b", "a"), teacher)
    third = identities(drafts.publish(draft, teacher))
    assert third["s:d"] == first["s:a"] != third["s:a"]


def test_an_unchanged_draft_follows_an_upload_and_a_changed_one_asks_first(draft, teacher):
    activity = publishing.publish(lesson("a", "b", text="Uploaded"), activity=draft.activity).activity
    draft = drafts.of(activity)
    assert "Uploaded" in draft.source
    drafts.save(draft, lesson("a", "b", text="Edited"), teacher)
    activity = publishing.publish(lesson("a", "b", text="Again"), activity=activity).activity
    with pytest.raises(drafts.PublishedMeanwhile):
        drafts.publish(drafts.of(activity), teacher)
    assert "Edited" in drafts.publish(drafts.of(activity), teacher, over_newer=True).source


def test_the_editor_warns_of_a_file_that_was_never_uploaded(client, draft, teacher):
    drafts.save(draft, lesson("a", text='"![A frog](media/frog.png)"'), teacher)
    client.force_login(teacher)
    (problem,) = client.get(f"/admin/activity/{draft.activity.slug}/edit/").context["draft"]["problems"]
    assert (problem["line"], problem["severity"]) == (5, "warning")
    assert "frog.png" in problem["message"]
