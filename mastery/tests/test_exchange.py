import io
import random
import zipfile

import pytest
from django.core.management import CommandError, call_command
from PIL import Image

from activities import attachments
from activities import publishing as activities
from activities.models import Activity
from activities.studio import parcels
from mastery import course_file, exchange, publishing
from mastery.definition import ActivityEntry, Outline, SkillEntry
from mastery.models import Course
from mastery.tests.building import HALVES, THIRDS, small_course, source
from people.models import User

pytestmark = pytest.mark.django_db
COURSE = "title: Fractions\nactivities:\n  - file: halves.activity.yaml\n"


def zipped(files):
    target = io.BytesIO()
    with zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return target


def picture(colour):
    Image.new("RGB", (2, 2), colour).save(file := io.BytesIO(), "PNG")
    return file.getvalue()


@pytest.mark.parametrize("name", ["copy", "copy.zip"])
def test_a_course_survives_export_and_import(tmp_path, settings, name):
    settings.MEDIA_ROOT = tmp_path / "stored"
    course = small_course(None)
    for slug, colour in (("halves", "red"), ("thirds", "blue")):
        text = source(slug, {"q1": {"content_blocks": ["![A cake](media/cake.png)"]}})
        attachments.add(activities.publish(text, slug=slug).activity, "cake.png", picture(colour))
    identity = str(course.items.get(step__key="halves:q1").identity)
    course.draft["activities"][0] |= {"pass_mark": 70, "scores": {identity: {"incorrect": 0.5, "bigger_is_more": None}}}
    publishing.publish(course, None)
    call_command("export_course", "fractions", tmp_path / name)
    call_command("import_course", tmp_path / name)
    copy = Course.objects.get(slug="copy")
    assert copy.items.get(step__key="halves:q1").scores == {"incorrect": 0.5, "bigger_is_more": None}
    files = dict(exchange.files_of(copy))
    assert files == dict(exchange.files_of(course))
    assert files["media/cake.png"] != files["activity-2/media/cake.png"]
    with pytest.raises(CommandError, match=r"already holds files|File exists"):
        call_command("export_course", "fractions", tmp_path / name)


def test_importing_again_updates_only_ones_own_work():
    teacher, other = (User.objects.create(username=name, role="teacher") for name in ("teacher", "other"))
    course = small_course(teacher)
    Activity.objects.filter(slug="thirds").update(owner=other)
    files = {
        "in/course.yaml": COURSE + "  - file: thirds.activity.yaml\n",
        "in/halves.activity.yaml": HALVES + "description: New\n",
        "in/thirds.activity.yaml": THIRDS + "description: New\n",
    }
    for stranger in (other, None):
        with pytest.raises(publishing.InvalidCourse, match="belongs to someone else"):
            exchange.import_course(zipped(files), stranger, "fractions")
    exchange.import_course(zipped(files), teacher, "fractions")
    assert dict(Activity.objects.values_list("slug", "published__number")) == {"halves": 2, "thirds": 1, "thirds-2": 1}
    assert list(course.parts.values_list("activity__slug", flat=True)) == ["halves", "thirds-2"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (COURSE.replace("file: ", "file: ../"), "course.yaml:3:11: .* not a file in the course's folder"),
        (COURSE.replace("file: ", "file: /"), "not a file in the course's folder"),
        (COURSE.replace("halves", "absent"), "absent.activity.yaml, which is not beside it"),
        (COURSE + "  - file: halves.activity.yaml\n", "in the course twice"),
        (COURSE + "    pass_mark: 0.7\n", "course.yaml:4:16: .*'pass_mark'"),
        (COURSE + "    requierd: no\n", "'requierd' is not a key"),
        (COURSE + "    scores: {'halves:q9': {correct: 1}}\n", "“halves:q9”"),
        (COURSE + "skills: [{id: a, threshold: nan}]", "'threshold'"),
        (COURSE + "skills: [{id: a, prerequisites: [a]}]", "“a” → “a”"),
        (COURSE + "skills: [{id: a, prerequisites: [b]}]", "“a” needs “b”"),
        (COURSE + "skills: [{id: a}]", "“a” has no question"),
        (COURSE + "description: !!python/name:os.system", "not allowed"),
        ("", "not a course"),
    ],
)
def test_a_bad_course_is_refused_whole(text, message):
    with pytest.raises(publishing.InvalidCourse, match=message):
        exchange.import_course(zipped({"course.yaml": text, "halves.activity.yaml": HALVES}), None)
    assert (Course.objects.count(), Activity.objects.count()) == (0, 0)


def test_a_zip_that_unpacks_to_too_much_is_refused():
    files = {"course.yaml": COURSE, "halves.activity.yaml": "#" * (exchange.MOST_TEXT + parcels.MEGABYTE)}
    with pytest.raises(publishing.InvalidCourse, match="more than 10 MB"):
        exchange.import_course(zipped(files), None)


def test_a_link_out_of_the_folder_is_refused(tmp_path):
    (tmp_path / "elsewhere.yaml").write_text(HALVES)
    (folder := tmp_path / "course").mkdir()
    (folder / "course.yaml").write_text(COURSE)
    (folder / "halves.activity.yaml").symlink_to(tmp_path / "elsewhere.yaml")
    with pytest.raises(publishing.InvalidCourse, match="leaves the folder"):
        exchange.import_course(folder, None)


def test_any_words_survive_writing_and_reading():
    chance = random.Random(7)
    words = [
        "no",
        "null",
        "~",
        "1066",
        "0.5",
        "a: b",
        "#x",
        "ñ",
        "数",
        "'",
        '"',
        "[",
        "*a",
        "12:30",
        "x\ny",
        "😀",
        "<<",
    ]

    def text():
        return " ".join(chance.choices(words, k=chance.randint(1, 2)))

    for _ in range(100):
        skill = SkillEntry(id=text(), title=text(), threshold=chance.choice([None, 0, 1e-9, 1]), prerequisites=[text()])
        scores = {text(): {text(): chance.choice([None, 0, 0.5])}}
        entry = ActivityEntry(id="a", required=chance.random() < 0.5, pass_mark=chance.choice([None, 0]), scores=scores)
        outline = Outline(title=text(), description=text(), skills=[skill], activities=[entry])
        assert course_file.read(course_file.write(outline)).outline() == outline
