import io

import openpyxl
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError, call_command
from django.urls import reverse

from people.models import AuditEntry, Enrolment, SchoolClass, User
from people.rosters.importing import import_roster
from people.rosters.matching import Known, match
from people.rosters.reading import Listed, open_sheet, people_in

pytestmark = pytest.mark.django_db
CLEAN = "name,email\nAna Muñoz,ana@example.org\nBo Li,bo@example.org\n"


@pytest.fixture
def run(tmp_path):
    def run(content, *options, name="7B"):
        (tmp_path / "roster").write_bytes(content.encode() if isinstance(content, str) else content)
        call_command("import_roster", name, tmp_path / "roster", *options, stdout=(out := io.StringIO()))
        return out.getvalue()

    return run


def ids():
    return dict(User.objects.values_list("name", "pk"))


def workbook():
    book = openpyxl.Workbook()
    for row in [["Students"], [], ["Surname", "Name", "Mail"], ["Li", "Bo", "bo@example.org"]]:
        book.active.append(row)
    book.active.append(["Muñoz", "Ana", "ana@example.org"])
    book.save(file := io.BytesIO())
    return file.getvalue()


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.replace(",", ";").encode("cp1252"),
        CLEAN.replace(",", "\t").encode("utf-16"),
        "Students\n\nSurname;First Name;E-mail Address\nLi;Bo;BO@example.org\n;;\nMuñoz;Ana;ana@example.org\nTotal: 2",
        CLEAN + "Bo Li,bo@example.org\n",
        CLEAN.partition("\n")[2],
        workbook(),
    ],
    ids=range(6),
)
def test_exports_give_one_class_and_a_second_import_changes_nothing(run, content):
    assert run(content) == CLEAN
    before = ids()
    assert (run(content), ids(), AuditEntry.objects.count()) == (CLEAN, before, 1)


@pytest.mark.parametrize("row", ["Cy,not-an-address", ",cy@example.org", "Cy,bo@example.org", "Li, Cy,cy@example.org"])
def test_a_bad_row_is_named_and_nothing_is_imported(run, row):
    with pytest.raises(CommandError, match="Row 4"):
        run(CLEAN + row)
    assert not User.objects.exists()
    assert not SchoolClass.objects.exists()


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("007,Ana Ruiz,a@example.org", "7,Ana Vega,b@example.org"),
        (",Ana Ruiz,a@example.org", ",Ana Vega,A@example.org"),
        (",Ana Muñoz,", '12,"MUNOZ, Ana",a@example.org'),
        (",Ana Ruiz,a@example.org", ",Ana Ruiz,b@example.org"),
    ],
)
def test_a_student_is_followed_through_a_change(run, first, second):
    run(f"Student ID,Name,Email\n{first}")
    assert second.rpartition(",")[2].lower() in run(f"Student ID,Name,Email\n{second}")
    assert User.objects.count() == 1


def test_namesakes_stay_apart_and_are_never_guessed_between(run):
    for _again in range(2):
        assert run("Name\nSam Lee\nSam Lee").count("Sam Lee") == 2
    with pytest.raises(CommandError, match="more than one student is called Sam Lee"):
        run("Name\nSam Lee")


def test_a_renumbered_register_renames_nobody(run):
    run("ID,Name\n1,Bo\n2,Cy")
    before = ids()
    run("ID,Name\n1,Al\n2,Bo\n3,Cy")
    assert before.items() < ids().items()
    assert dict(User.objects.values_list("name", "number")) == {"Al": "1", "Bo": "2", "Cy": "3"}


def test_other_classes_staff_and_guests_are_left_alone(run, teacher):
    User.objects.filter(pk=teacher.pk).update(name="Di", email="di@example.org")
    run("ID,Name,Email\n1,Al,\n2,Bo,bo@example.org\n40001,Cy,")
    guest = User.objects.create(username="guest", name="Ed", is_guest=True)
    Enrolment.objects.create(school_class=SchoolClass.objects.create(name="8C"), student=guest)
    before = list(User.objects.order_by("pk").values())
    run("ID,Name,Email\n1,Al,\n2,Not Bo,bo@example.org\n40001,Not Cy,\n,Di,di@example.org\n,Ed,", name="8C")
    assert list(User.objects.order_by("pk").values())[: len(before)] == before
    assert User.objects.count() == len(before) + 5


def test_a_student_in_two_classes_has_one_account_that_neither_teacher_can_change(run, teacher):
    run(CLEAN)
    run(CLEAN, "--teacher", "teacher", name="8C")
    sheet = open_sheet(CLEAN.replace("Bo Li", "Renamed").encode())
    done = import_roster(teacher.classes_taught.get(), people_in(sheet, sheet.uses)[0], teacher, deactivate=False)
    assert [change.withheld for change in done.changes] == [False, True]
    assert set(ids()) == {"", "Ana Muñoz", "Bo Li"}


def test_formulas_stay_text_and_read_back(run):
    assert run(run("Name\n=1+1")) == "name,email\n'=1+1,\n"


def test_the_preview_keeps_columns_and_deactivates(run, client, teacher, colleague):
    run(CLEAN, "--teacher", "teacher")
    url = reverse("import-roster", args=[SchoolClass.objects.get().pk])
    client.force_login(colleague)
    assert client.get(url).status_code == 404
    client.force_login(teacher)
    file = SimpleUploadedFile("r.csv", "Name;Team\nBo Li;Red\nЯна;Blue".encode("cp1251"))
    page = client.post(url, {"file": file}).context
    assert page["encoding"] == "cp1252"
    chosen = {"data": page["data"], "encoding": "cp1251", "heading": ["Name", "Team"], "use": ["name", "keep"]}
    page = client.post(url, chosen | {"import": page["plan"].fingerprint()}).context
    assert Enrolment.objects.count() == 2
    client.post(url, chosen | {"import": page["plan"].fingerprint(), "deactivate": "on"})
    assert list(Enrolment.objects.order_by("pk").values_list("student__name", "status", "details")) == [
        ("Ana Muñoz", "inactive", {}),
        ("Bo Li", "active", {"Team": "Red"}),
        ("Яна", "active", {"Team": "Blue"}),
    ]
    assert "Ana Muñoz" in run(CLEAN)


def test_knowing_a_name_and_address_does_not_reach_a_colleagues_student():
    row = Listed(row=2, name="Sam Lee", email="sam@example.org", number="")
    student = Known(1, "Sam Lee", "sam@example.org", "", in_other_classes=True, ours=False)
    assert match([row], [], [student]) == {}
    student.ours = True
    assert match([row], [], [student]) == {row: student}
