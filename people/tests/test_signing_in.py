import re
from types import SimpleNamespace
from unittest.mock import Mock

import pytest
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from people import throttle
from people.classes import enrolling, managing
from people.models import Guess, OneTimeCode, User
from people.signing_in import codes, emailing

PASSWORD = "a long enough passphrase"
NEW_PASSWORD = {"new_password1": PASSWORD, "new_password2": PASSWORD}


@pytest.fixture
def sam(teacher, settings):
    settings.PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
    return enrolling.add_student(managing.create("Year 8", teacher), teacher, "Sam", email="sam@example.org")


def browser():
    client = Client()
    client.get(reverse("sign-in"))
    return client


def who(client):
    return client.get(reverse("sign-in")).context["user"].pk


def use(code, client=None):
    client = client or browser()
    client.post(reverse("personal-code"), {"code": code})
    return client


def test_a_preview_neither_signs_in_nor_uses_a_code_up(sam, teacher):
    link, first, second = f"/me/{codes.for_new_device(sam, teacher)}/", browser(), browser()
    assert first.get(link).status_code == first.get(f"/me/{sam.personal_code}/").status_code == 200
    assert who(first) is None
    first.post(link)
    assert second.post(link).status_code == 404
    assert (who(first), who(second)) == (sam.student_id, None)


def test_codes_expire_and_never_open_a_staff_account(sam, teacher):
    old = codes.for_new_device(sam, teacher)
    OneTimeCode.objects.update(expires=timezone.now())
    assert who(use(old)) is None
    fresh = codes.for_new_device(sam, teacher)
    sam.student.role = "teacher"
    sam.student.save()
    assert who(use(fresh)) is who(use(sam.personal_code)) is None


def test_replacing_a_card_shuts_out_whoever_had_it(sam, teacher):
    old = sam.personal_code
    finder = use(old)
    finder.post(reverse("password"), {"username": "finder", **NEW_PASSWORD})
    assert who(finder) == sam.student_id
    enrolling.replace_code(sam, teacher)
    finder.post(reverse("sign-in"), {"username": "finder", "password": PASSWORD})
    assert who(finder) is who(use(old)) is None
    assert who(use(sam.personal_code)) == sam.student_id


def test_a_password_is_set_used_and_changed_only_with_the_old_one(sam):
    first, second = use(sam.personal_code), browser()
    assert "Somebody has" in first.post(reverse("password"), {"username": "Teacher", **NEW_PASSWORD}).text
    first.post(reverse("password"), {"username": "sam", **NEW_PASSWORD})
    assert second.post(reverse("sign-in"), {"username": "Sam", "password": PASSWORD, "next": "//x.example"}).url == "/"
    assert second.post(reverse("password"), {"old_password": "wrong", **NEW_PASSWORD}).context["form"].errors
    second.post(reverse("password"), {"old_password": PASSWORD, **NEW_PASSWORD})
    assert (who(first), who(second)) == (None, sam.student_id)


@pytest.mark.parametrize("mine", ["yes", ""])
def test_a_guest_keeps_their_work_only_by_saying_so(sam, teacher, mine):
    other, client = managing.create("Chess", teacher), browser()
    client.post(reverse("join-class", args=[other.code]), {"name": "Sammy"})
    asking = client.post(reverse("personal-code"), {"code": sam.personal_code}).url
    assert "Sammy" in client.get(asking).text
    client.post(asking, {"mine": mine})
    assert other.enrolments.get().student.name == ("Sam" if mine else "Sammy")


def test_email_is_hidden_until_it_is_set_up(sam, client, monkeypatch):
    monkeypatch.setattr("people.mail.is_set_up", lambda: False)
    assert reverse("sign-in-by-email") not in client.get(reverse("sign-in")).text
    assert client.get(reverse("sign-in-by-email")).status_code == 404


def test_an_emailed_code_works_once_and_gives_no_hint(sam, mailoutbox, monkeypatch):
    monkeypatch.setattr("people.mail.is_set_up", lambda: True)
    monkeypatch.setattr("people.signing_in.emailing.connections", SimpleNamespace(close_all=lambda: None))
    at_once = SimpleNamespace(Thread=lambda target, args: SimpleNamespace(start=lambda: target(*args)))
    monkeypatch.setattr("people.signing_in.emailing.threading", at_once)
    stranger, owner, later = browser(), browser(), browser()
    asks = [(stranger, "nobody@example.org"), (later, "sam@example.org"), (owner, "SAM@example.org")]
    assert len({client.post(reverse("sign-in-by-email"), {"email": email}).url for client, email in asks}) == 1
    assert [mail.to for mail in mailoutbox] == [["sam@example.org"]] * 2
    code = re.search(r"\d{8}", mailoutbox[-1].body)[0]
    assert who(use(code)) is None
    for client in (stranger, owner, later):
        client.post(reverse("emailed-code"), {"code": code})
    assert [who(client) for client in (stranger, owner, later)] == [None, sam.student_id, None]


@pytest.mark.parametrize("fault", [ConnectionRefusedError(), UnicodeEncodeError("ascii", "é", 0, 1, "not ASCII")])
def test_a_code_that_cannot_be_emailed_is_logged(fault, monkeypatch):
    monkeypatch.setattr(emailing, "send_mail", Mock(side_effect=fault))
    monkeypatch.setattr(emailing, "connections", Mock())
    monkeypatch.setattr(emailing, "logger", logger := Mock())
    emailing._send("Your code", "12345678", "sam@example.org")
    assert logger.error.call_args.args[1] is fault


def test_one_guesser_is_stopped_and_the_class_is_not(sam, monkeypatch):
    monkeypatch.setattr(throttle, "PER_ADDRESS", 20)
    guesser = browser()
    assert [guesser.get("/class/WRONG/").status_code for _try in range(25)] == [404] * 10 + [429] * 15
    assert who(use(sam.personal_code, guesser)) is None
    assert who(use(sam.personal_code)) == sam.student_id
    Guess.objects.update(expires=timezone.now())
    assert who(use(sam.personal_code, guesser)) == sam.student_id


def test_new_cookies_do_not_escape_the_limit_for_an_address(sam, monkeypatch):
    monkeypatch.setattr(throttle, "PER_ADDRESS", 3)
    assert [browser().get("/me/WRONG/").status_code for _try in range(4)] == [404, 404, 404, 429]


def test_guesses_at_a_password_do_not_lock_out_its_owners_browser(sam, teacher):
    teacher.set_password(PASSWORD)
    teacher.save()
    usual, right = browser(), {"username": "teacher", "password": PASSWORD}
    usual.post(reverse("sign-in"), right)
    usual.post(reverse("sign-out"))
    for _try in range(throttle.PER_ACCOUNT):
        browser().post(reverse("sign-in"), right | {"password": "wrong"})
    assert browser().post(reverse("sign-in"), right).status_code == 429
    usual.post(reverse("sign-in"), right)
    assert User.objects.get(pk=who(usual)) == teacher


def test_the_admins_page_for_changing_a_password_is_throttled(admin_client):
    wrong = {"old_password": "wrong", "new_password1": PASSWORD, "new_password2": PASSWORD}
    address = reverse("admin:password_change")
    statuses = [admin_client.post(address, wrong).status_code for _try in range(throttle.PER_ACCOUNT + 1)]
    assert (statuses[0], statuses[-1]) == (200, 429)
