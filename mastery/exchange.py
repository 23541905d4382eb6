"""A course as a folder or a zip: `course.yaml`, beside its activities and their media."""

import zipfile
from collections.abc import Callable, Iterator
from pathlib import Path, PurePosixPath
from typing import IO
from unicodedata import normalize

from django.db import transaction
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from activities import attachments, format
from activities import publishing as activities
from activities.media.kinds import names_in
from activities.models import Activity
from activities.studio import intake, media, parcels
from activities.studio.parcels import BadParcel, Parcel
from mastery import checking, course_file, drafts, publishing
from mastery.contents import contents_of
from mastery.definition import ActivityEntry, Outline
from mastery.models import Course
from mastery.publishing import InvalidCourse
from people import audit
from people.models import User

MOST_TEXT = 10 * parcels.MEGABYTE
Finder = Callable[[str], Parcel | None]
Brought = dict[str, tuple[Parcel, format.Reading]]


def import_course(
    path: Path | str | IO[bytes],
    owner: User | None,
    slug: str | None = None,
    left_out: Callable[[str], object] | None = None,
) -> Course:
    """Publishes all of it, or raises InvalidCourse and keeps none. `left_out` is told of each media file refused.

    A slug that names one of this owner's courses makes a new version of it.
    """
    try:
        if not isinstance(path, Path | str):
            return _import(_in_zip(path), owner, slug, left_out)
        if Path(path).is_dir():
            return _import(_in_folder(Path(path)), owner, slug, left_out)
        with Path(path).open("rb") as file:
            return _import(_in_zip(file), owner, slug, left_out)
    except course_file.BadCourseFile as bad:
        raise InvalidCourse(bad.errors) from None
    except BadParcel as error:
        raise InvalidCourse([str(error)]) from None
    except OSError as error:
        raise InvalidCourse([f"{error.filename or path}: {error.strerror}."]) from None


def files_of(course: Course) -> Iterator[tuple[str, bytes]]:
    """The published course, or the draft of one that has never been published: each file's name and contents."""
    contents = contents_of(Outline.model_validate(course.published.outline if course.published else course.draft))
    outline = contents.outline.model_copy(deep=True)
    outline.activities = [entry for entry in outline.activities if entry.id in contents.activities]
    files, taken = {}, set[str]()
    for number, entry in enumerate(outline.activities, 1):
        activity = contents.activities[entry.id]
        source = activity.published.source if activity.published else ""
        used = attachments.used_in(activity, source)
        names = {each.name.lower() for each in used}
        # Two activities may each have their own picture of one name.
        folder = f"activity-{number}/" if names & taken else ""
        if not folder:
            taken |= names
        files[entry.id] = f"{folder}{entry.id}{course_file.SUFFIX}"
        yield files[entry.id], source.encode()
        for attachment in used:
            with attachment.file.open("rb") as file:
                yield f"{folder}{parcels.MEDIA}/{attachment.name}", file.read()
        entry.scores = {
            question.step.key: {bucket: score for bucket, score in own.items() if bucket in question.scores}
            for question in contents.questions[entry.id]
            if (own := entry.scores.get(question.identity))
        }
    yield course_file.NAME, course_file.write(outline, files).encode()


def write_zip(target: IO[bytes], course: Course) -> None:
    with zipfile.ZipFile(target, "w") as archive:
        for name, data in files_of(course):
            archive.writestr(name, data, zipfile.ZIP_DEFLATED if name.endswith(".yaml") else zipfile.ZIP_STORED)


def _in_zip(file: IO[bytes]) -> Finder:
    found = {parcel.file.path: parcel for parcel in parcels.unzip(file)}
    roots = [path.parent for path in found if path.name == course_file.NAME] or [PurePosixPath()]
    if len(roots) > 1:
        raise BadParcel(_("The zip holds %d courses. Import one at a time.") % len(roots))
    return lambda name: found.get(roots[0] / normalize("NFC", name))


def _in_folder(folder: Path) -> Finder:
    def find(name: str) -> Parcel | None:
        path = folder / name
        # A link could lead to any file on the machine.
        if not all(each.resolve().is_relative_to(folder.resolve()) for each in (path, path.parent / parcels.MEDIA)):
            raise BadParcel(_("%s, or the media folder beside it, is a link that leaves the folder.") % name)
        return parcels.on_disk(path) if path.is_file() else None

    return find


def _import(find: Finder, owner: User | None, slug: str | None, left_out: Callable[[str], object] | None) -> Course:
    if (main := find(course_file.NAME)) is None:
        raise BadParcel(_("There is no course.yaml. To add activities without a course, use the Activities page."))
    written = course_file.read(_text(course_file.NAME, main))
    outline = written.outline()
    if faults := list(checking.faults(outline)):
        raise InvalidCourse(faults)
    brought = _read_activities(written, find)
    with transaction.atomic():
        course = Course.objects.select_for_update(no_key=True).filter(slug=slug).first() if slug else None
        if course and course.owner != owner:
            raise InvalidCourse([_("The course “%s” belongs to someone else. Choose another slug.") % slug])
        earlier = {entry.id: entry.slug for entry in drafts.of(course).activities} if course else {}
        made = {
            entry.id: _publish(entry, brought[entry.id][1], owner, earlier.get(entry.id))
            for entry in outline.activities
        }
        if course:
            drafts.save(course, outline, course.revision)
        course = course or publishing.create(outline, owner, slug)
        audit.record(owner, gettext_noop("Imported a course"), detail=outline.title)
        publishing.publish(course, owner)
    for key, (parcel, reading) in brought.items():
        for reason in media.attach(made[key], parcel, reading.source):
            if left_out:
                left_out(f"{parcel.file.path.name}: {reason}")
    return course


def _text(name: str, parcel: Parcel) -> str:
    try:
        return intake.text_of(parcel.file)
    except BadParcel as error:
        raise BadParcel(f"{name}: {error}") from None


def _read_activities(written: course_file.WrittenCourse, find: Finder) -> Brought:
    found = {entry.file: parcel for entry in written.activities if (parcel := find(entry.file))}
    if absent := [entry.file for entry in written.activities if entry.file not in found]:
        raise InvalidCourse([_("course.yaml names %s, which is not beside it.") % name for name in absent])
    if sum(parcel.file.size for parcel in found.values()) > MOST_TEXT:
        raise BadParcel(_("The activities hold more than %d MB of text.") % (MOST_TEXT // parcels.MEGABYTE))
    brought: Brought = {}
    errors: list[str] = []
    for entry in written.activities:
        reading = activities.read(_text(entry.file, found[entry.file]))
        errors += [error.describe(entry.file) for error in reading.errors[: intake.ERRORS_LISTED]]
        errors += _unknown_scores(entry, reading.activity) if reading.activity else []
        mentioned = set(names_in(reading.source))
        used = [item for item in found[entry.file].media if item.path.name in mentioned]
        brought[entry.id] = Parcel(found[entry.file].file, used), reading
    if errors:
        raise InvalidCourse(errors)
    # Each activity stores its own copy, so a file that several show is counted each time.
    if sum(item.size for parcel, _reading in brought.values() for item in parcel.media) > parcels.MOST_BYTES:
        raise BadParcel(_("The activities show more than %d MB of media.") % (parcels.MOST_BYTES // parcels.MEGABYTE))
    return brought


def _unknown_scores(entry: course_file.WrittenActivity, activity: format.Activity) -> Iterator[str]:
    for key, scores in entry.scores.items():
        step = activity.steps.get(key)
        for bucket in scores:
            if not step or bucket not in step.transitions:
                message = _("course.yaml scores the bucket “%(bucket)s” of “%(step)s”, which %(file)s does not have.")
                yield message % {"bucket": bucket, "step": key, "file": entry.file}


def _publish(entry: ActivityEntry, reading: format.Reading, owner: User | None, earlier: str | None) -> Activity:
    """Publishes an entry's activity, and points the entry at it and at its steps."""
    activity = Activity.objects.filter(slug=earlier, published__isnull=False).first() if earlier else None
    version = activity.published if activity else None
    if version is None or version.source != reading.source:
        own = activity if activity and activity.owner == owner else None
        version = activities.publish(reading, owner=owner, activity=own)
    identities = dict(version.sections.values_list("steps__key", "steps__identity"))
    entry.slug = version.activity.slug
    entry.scores = {str(identities[key]): scores for key, scores in entry.scores.items() if scores}
    return version.activity
