"""An activity's uploaded files, which its blocks refer to as media/NAME."""

import re
import uuid
from collections.abc import Iterable
from hashlib import sha256
from itertools import count
from pathlib import PureWindowsPath

from django.core.files import File
from django.core.files.base import ContentFile
from django.db import transaction
from django.db.models import QuerySet, Sum
from django.utils.text import slugify
from django.utils.translation import gettext as _

from activities import access
from activities.media import captions, pictures
from activities.media.kinds import FORMATS, LIMITS, MB, NAME, BadAttachment, format_of, names_in, suffix_of
from activities.models import Activity, Attachment, Draft, Version

__all__ = ["BadAttachment", "add", "copy_all", "delete_all", "in_use", "missing", "remove", "shown_by", "used_in"]

MOST_FILES = 500
MOST_BYTES = 2048 * MB


def add(activity: Activity, name: str, file: File | bytes, keep_name: bool = False) -> Attachment:
    """Check and store a file. `keep_name` is for one that a text already refers to: it gets that name or is refused."""
    name = PureWindowsPath(name).name
    try:
        suffix, content = _checked(name, ContentFile(file) if isinstance(file, bytes) else File(file))
        if not keep_name:
            stem = slugify(name.rpartition(".")[0].replace(".", "-"), allow_unicode=True)[:80]
            name = f"{stem or FORMATS[suffix].kind}.{suffix}"
        elif not re.fullmatch(NAME, name):
            raise BadAttachment(_("Use only letters, digits, hyphens and underscores in its name."))
        elif format_of(name).content_type != FORMATS[suffix].content_type:
            raise BadAttachment(_("It is really a .%(suffix)s file. Rename it.") % {"suffix": suffix})
        return _store(activity, name, content, keep_name)
    except BadAttachment as error:
        raise BadAttachment(f"{name}: {error}") from None


def _checked(name: str, file: File) -> tuple[str, File]:
    suffix = suffix_of(name)
    if suffix not in FORMATS:
        raise BadAttachment(
            _("This kind of file cannot be shown. Save it as one of: %(kinds)s.") % {"kinds": ", ".join(FORMATS)}
        )
    kind, _type, opening = FORMATS[suffix]
    if not file.size:
        raise BadAttachment(_("It is empty."))
    if file.size > LIMITS[kind]:
        raise BadAttachment(_("It is larger than %(limit)d MB, the most for its kind.") % {"limit": LIMITS[kind] // MB})
    file.seek(0)
    if kind == "picture":
        suffix, data = pictures.clean(file.read())
        return suffix, ContentFile(data)
    if kind == "captions":
        return "vtt", ContentFile(captions.to_webvtt(file.read()))
    if not re.match(opening, file.read(4096), re.DOTALL):
        raise BadAttachment(_("It is damaged, or not really a .%(suffix)s file.") % {"suffix": suffix})
    return suffix, file


def _store(activity: Activity, name: str, content: File, keep_name: bool) -> Attachment:
    digest = sha256()
    for chunk in content.chunks():
        digest.update(chunk)
    fingerprint = digest.hexdigest()[:32]
    new = Attachment(activity=activity, size=content.size)
    # Written before the transaction, which would otherwise hold up every room while a video is copied.
    new.file.save(f"{uuid.uuid4().hex}-{fingerprint}", content, save=False)
    try:
        with transaction.atomic():
            Activity.objects.select_for_update().get(pk=activity.pk)
            taken = {each.name.lower(): each for each in activity.attachments.all()}
            stem, _dot, suffix = name.rpartition(".")
            numbers = count(2)
            while there := taken.get(name.lower()):
                if there.file.name.endswith(fingerprint) and (there.name == name or not keep_name):
                    return there
                if keep_name:
                    raise BadAttachment(_("The activity has a different file of that name. Rename the new one."))
                name = f"{stem}-{next(numbers)}.{suffix}"
            _check_room(activity, new.size)
            new.name = name
            new.save()
            return new
    finally:
        if new.pk is None:
            new.file.delete(save=False)


def _check_room(activity: Activity, size: int) -> None:
    used = activity.attachments.aggregate(bytes=Sum("size", default=0))["bytes"]
    if activity.attachments.count() >= MOST_FILES or used + size > MOST_BYTES:
        raise BadAttachment(
            _("An activity holds at most %(files)d files and %(size)d MB. Remove some that it does not use.")
            % {"files": MOST_FILES, "size": MOST_BYTES // MB}
        )


def used_in(activity: Activity, source: str) -> list[Attachment]:
    names = set(names_in(source))
    return [each for each in activity.attachments.order_by("name") if each.name in names]


def missing(activity: Activity, source: str) -> list[str]:
    """The names that the text refers to but the activity lacks, in the text's order."""
    names = names_in(source)
    present = set(activity.attachments.values_list("name", flat=True)) if names else set()
    return [name for name in names if name not in present]


def shown_by(versions: QuerySet[Version], name: str) -> bool:
    sources = versions.filter(source__contains=f"media/{name}").values_list("source", flat=True)
    return any(name in names_in(source) for source in sources)


def in_use(activity: Activity) -> set[str]:
    """The names in the draft or in any version, since a run may be on an old one and any can be restored."""
    holders = (model.objects.filter(activity=activity, source__contains="media/") for model in (Draft, Version))
    return {name for rows in holders for source in rows.values_list("source", flat=True) for name in names_in(source)}


def copy_all(source_activity: Activity, target_activity: Activity) -> None:
    """Copies share the stored bytes. Somebody who cannot see the draft gets only the published version's files."""
    files: Iterable[Attachment] = source_activity.attachments.all()
    owner, published = target_activity.owner, source_activity.published
    if owner and not access.may_edit(owner, source_activity):
        files = used_in(source_activity, published.source if published else "")
    Attachment.objects.bulk_create(
        Attachment(activity=target_activity, name=each.name, file=each.file.name, size=each.size) for each in files
    )


@transaction.atomic
def remove(attachment: Attachment) -> None:
    if attachment.name in in_use(attachment.activity):
        raise BadAttachment(_("%(name)s is used by the draft or by a published version.") % {"name": attachment.name})
    _delete(Attachment.objects.filter(pk=attachment.pk))


@transaction.atomic
def delete_all(activity: Activity) -> None:
    _delete(activity.attachments.all())


def _delete(attachments: QuerySet[Attachment]) -> None:
    files = {each.file.name: each.file for each in attachments}
    attachments.delete()

    def delete_unshared() -> None:
        for path in files.keys() - set(Attachment.objects.filter(file__in=files).values_list("file", flat=True)):
            files[path].delete(save=False)

    transaction.on_commit(delete_unshared)
