"""An activity's media, on its way in and out."""

from collections.abc import Iterator
from typing import IO

from django.utils.translation import gettext as _

from activities import attachments
from activities.media.kinds import names_in
from activities.models import Activity, Attachment
from activities.studio import parcels


def attach(activity: Activity, parcel: parcels.Parcel, source: str) -> list[str]:
    """Add the media that came with a file, and say why any was left out.

    Call it outside a transaction, which would hold up every room while a video is copied.
    """
    mentioned = set(names_in(source))
    left_out = []
    for item in parcel.media:
        name = item.path.name
        if parcel.alone or name in mentioned:
            try:
                attachments.add(activity, name, item.read(), keep_name=True)
            except attachments.BadAttachment as error:
                left_out.append(str(error))
            except parcels.BadParcel as error:
                left_out.append(f"{name}: {error}")
    absent = _("%s: The text shows this file, but it was not in a media folder beside it.")
    brought = {item.path.name for item in parcel.media}
    return left_out + [absent % name for name in attachments.missing(activity, source) if name not in brought]


def write_zip(target: IO[bytes], activity: Activity, source: str) -> None:
    parcels.write_zip(target, activity.slug, source, _contents(attachments.used_in(activity, source)))


def _contents(used: list[Attachment]) -> Iterator[tuple[str, bytes]]:
    for attachment in used:
        with attachment.file.open("rb") as file:
            yield attachment.name, file.read()
