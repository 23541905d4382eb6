import socket

import pytest
from django.utils import timezone

from activities.llm import endpoints
from bench.mock_model import MockModel
from people import audit, configuration, mail
from people.models import AuditEntry, SchoolClass, SiteSettings

URL = "/admin/settings/"


@pytest.fixture
def save(admin_client, monkeypatch):
    monkeypatch.setattr("django.db.transaction.on_commit", lambda work: work())
    yield lambda **values: admin_client.post(URL, values, follow=True).text
    configuration.adopt(SiteSettings(pk=1))


def endpoint(url, key=""):
    return {"part": "MODEL_1", "MODEL_1-url": url, "MODEL_1-name": "small", "MODEL_1-key": key}


def test_a_key_is_used_but_never_shown_or_moved(save, settings, django_assert_num_queries):
    with MockModel() as model:
        page = save(**endpoint(model.url, "sk-secret"))
        assert "MODEL_1 answers" in page
        assert "sk-secret" not in page + str(list(AuditEntry.objects.values()))
        save(**endpoint(model.url))
        assert "type this again" in save(**endpoint(model.url + "/elsewhere"))
        with django_assert_num_queries(0):
            assert endpoints.outside() == {"MODEL_1": {"url": model.url, "name": "small", "key": "sk-secret"}}
        settings.MODELS = {"MODEL_1": {"url": model.url, "name": "from-outside", "key": ""}}
        assert "Set by the environment" in save(**endpoint(model.url, "another"))
        assert endpoints.resolve("MODEL_1").model == "from-outside"
    settings.MODELS = {}
    save(part="MODEL_1", remove="")
    assert endpoints.uses_builtin()


def test_email_says_what_went_wrong_and_keeps_its_password_at_home(save, settings):
    settings.EMAIL_BACKEND = "people.mail.Backend"
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        email = {"part": "email", "email_host": "127.0.0.1", "email_port": closed.getsockname()[1]}
        email |= {"email_security": "starttls", "email_from": "site@example.org", "email_user": "site"}
        assert not mail.is_set_up()
        page = save(**email, email_password="hush-hush")
        assert "could not be reached" in page
        assert "hush-hush" not in page
        save(**email)
        assert "type this again" in save(**email | {"email_security": "none"})
    assert mail.is_set_up()
    assert (mail.Backend().password, mail.Backend().use_tls) == ("hush-hush", True)


@pytest.mark.parametrize(("fixed", "zone"), [(False, "Asia/Tokyo"), (True, "UTC")])
def test_the_time_zone_applies_unless_the_environment_sets_one(save, settings, fixed, zone):
    settings.TIME_ZONE_IS_FIXED = fixed
    save(part="school", time_zone="Asia/Tokyo", public_rooms="on")
    assert timezone.get_current_timezone_name() == zone
    assert SiteSettings.load().public_rooms


def test_teachers_see_only_their_classes_entries(client, admin_client, teacher):
    ours, theirs = (SchoolClass.objects.create(name=name) for name in "AB")
    ours.teachers.add(teacher)
    for class_id in (ours.pk, theirs.pk, None):
        audit.record(None, "Muted", class_id=class_id)
    audit.record(teacher, "Changed a grade")
    audit.record(teacher, "Changed a grade", class_id=theirs.pk)  # in a class that they have since left
    client.force_login(teacher)
    shown = [(entry.school_class, entry.actor) for entry in client.get("/admin/audit/").context["page"]]
    assert shown == [(None, teacher), (ours, None)]
    assert len(admin_client.get("/admin/audit/").context["page"]) == 5
    assert client.get(f"/admin/audit/?class={theirs.pk}").status_code == client.get(URL).status_code == 404
