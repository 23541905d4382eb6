import pytest
from django.urls import reverse
from django.utils import timezone

from people.invitations import inviting
from people.links import reachable
from people.models import StaffInvitation, User

ACCOUNT = {"name": "New", "username": "new", "password1": "a long passphrase", "password2": "a long passphrase"}


def test_a_link_makes_one_account_with_its_role(admin_client, client):
    link = admin_client.post(reverse("staff-invitations"), {"name": "New", "role": "reporter"}).context["made"]["link"]
    assert client.post(link, ACCOUNT | {"role": "administrator"}).status_code == 302
    assert User.objects.get(username="new").role == "reporter"
    assert client.post(link, ACCOUNT | {"username": "again"}).status_code == 404
    assert client.get(reverse("staff-invitations")).status_code == 404


@pytest.mark.parametrize(
    "lapse",
    [
        lambda sender: StaffInvitation.objects.update(expires=timezone.now()),
        lambda sender: inviting.withdraw(sender, StaffInvitation.objects.get()),
        lambda sender: User.objects.update(role="teacher"),
    ],
)
def test_a_link_lapses(admin_user, client, lapse):
    link = reverse("staff-invitation", args=[inviting.invite(admin_user, "New", "teacher")])
    assert client.get(link).status_code == 200
    lapse(admin_user)
    assert client.post(link, ACCOUNT).status_code == 404


@pytest.mark.parametrize(("host", "shared"), [("127.0.0.1:8000", "192.0.2.5:8000"), ("testserver", "testserver")])
def test_a_shared_link_avoids_the_loopback_address(rf, settings, host, shared):
    settings.NETWORK_URL = "http://192.0.2.5:8000"
    assert reachable(rf.get("/", HTTP_HOST=host), "/j/") == f"http://{shared}/j/"
