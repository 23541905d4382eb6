"""Turning uploaded files into activities. Each file succeeds or fails by itself."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from django.core.files.uploadedfile import UploadedFile
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from activities import drafts, format, importers, publishing
from activities.studio import media, parcels
from activities.studio.parcels import BadParcel, Item, Parcel
from people.models import User

ERRORS_LISTED = 10
LARGEST_QUESTION_FILE = 50 * parcels.MEGABYTE
UNKNOWN_KIND = gettext_lazy(
    "This is not an activity (YAML) or a file of questions (GIFT, Aiken, CSV or XLSX). "
    "Pictures go in a zip, in a folder named media beside their activity."
)


@dataclass
class Result:
    """What became of one file."""

    filename: str
    refusal: str = ""
    slug: str = ""
    title: str = ""
    published: bool = False
    error_count: int = 0
    problems: list[tuple[format.Problem, str]] = field(default_factory=list)
    left_out: list[str] = field(default_factory=list)


def with_lines(problems: Iterable[format.Problem], source: str) -> list[tuple[format.Problem, str]]:
    lines = dict(enumerate(source.split("\n"), 1))
    return [(problem, lines.get(problem.line, "").strip()[:300]) for problem in problems]


def unpack(uploads: Iterable[UploadedFile], pasted: str) -> tuple[list[Parcel], list[Result]]:
    """The files to read, and the zips that could not be opened. Raises BadParcel if there is too much in all."""
    found = [parcels.loose(f"{_('Pasted text')}.yaml", pasted.encode())] if pasted else []
    refused = []
    for upload in uploads:
        try:
            found += parcels.unzip(upload) if parcels.is_zip(str(upload.name)) else [parcels.uploaded(upload)]
        except BadParcel as error:
            refused.append(Result(str(upload.name), str(error)))
    parcels.check_totals(found)
    return found, refused


def text_of(file: Item) -> str:
    try:
        # PostgreSQL cannot store a null, and it is the mark of a file that is not text.
        if "\0" in (text := format.decode(file.read(format.MAX_BYTES))):
            raise BadParcel(_("The file is not text. Save it as plain text in UTF-8."))
    except format.UnreadableFile as error:
        raise BadParcel(str(error)) from None
    return text


def take(parcel: Parcel, teacher: User) -> Result:
    try:
        return _take(parcel, teacher)
    except (BadParcel, importers.NotImportable) as error:
        return Result(str(parcel.file.path), str(error))


def _take(parcel: Parcel, teacher: User) -> Result:
    path = parcel.file.path
    converted = None
    if path.suffix.lower() in importers.SUFFIXES:
        if parcel.file.size > LARGEST_QUESTION_FILE:
            raise BadParcel(_("The file is too large to be a list of questions. Split it."))
        converted = importers.convert(path.name, parcel.file.read())
    elif path.suffix and not parcel.is_yaml:
        raise BadParcel(str(UNKNOWN_KIND))
    reading = publishing.read(converted.source if converted else text_of(parcel.file))
    if not reading.source.strip():
        raise BadParcel(_("The file is empty."))
    # Notes that came along in a zip should not each become a broken draft.
    if not parcel.is_yaml and "sections" not in reading.source:
        raise BadParcel(str(UNKNOWN_KIND))
    if converted or reading.errors:
        activity = drafts.create(reading.source, teacher, converted.title if converted else path.stem)
    else:
        activity = publishing.publish(reading, owner=teacher).activity
    refused_media = media.attach(activity, parcel, reading.source)
    return Result(
        str(path),
        slug=activity.slug,
        title=activity.title,
        published=activity.published_id is not None,
        error_count=len(reading.errors),
        problems=with_lines(reading.errors[:ERRORS_LISTED], reading.source),
        left_out=[*(converted.left_out if converted else []), *refused_media],
    )
