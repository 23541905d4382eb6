"""A picture in a chat is always drawn afresh, so that nothing of the file but its pixels is kept."""

from io import BytesIO

from django.utils.translation import gettext as _
from PIL import Image, ImageOps

from activities.media.kinds import BadAttachment
from activities.media.pictures import clean
from rooms.access import Refused

MOST_MEGABYTES = 10
LONGEST_SIDE = 1280


def as_jpeg(data: bytes) -> bytes:
    try:
        _suffix, checked = clean(data)
    except BadAttachment as error:
        raise Refused(_("That picture cannot be used. %s") % error) from None
    with Image.open(BytesIO(checked)) as picture:
        picture.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
        upright = ImageOps.exif_transpose(picture).convert("RGBA")
    page = Image.new("RGB", upright.size, "white")
    page.paste(upright, mask=upright)
    saved = BytesIO()
    page.save(saved, "JPEG", quality=85)
    return saved.getvalue()
