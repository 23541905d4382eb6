from people import setup
from people.models import User

FORM = {"username": "head", "password1": "a long enough passphrase", "password2": "a long enough passphrase"}


def test_the_link_makes_one_administrator_and_then_is_gone(client, db):
    link = setup.first_admin_path()
    assert client.post("/setup/wrong/", FORM).status_code == 404
    assert client.post(link, FORM).url == "/admin/"
    assert User.objects.get().is_superuser
    assert client.post(link, FORM | {"username": "second"}).status_code == 404
    assert setup.first_admin_path() is None


def test_the_role_decides_who_opens_the_admin(db):
    user = User.objects.create_superuser("head")
    assert user.role == "administrator"
    user.role = "student"
    user.save()
    assert (user.is_staff, user.is_superuser) == (False, False)
