"""A picture without what the camera recorded about it."""

from io import BytesIO

from django.utils.translation import gettext as _
from PIL import Image, ImageOps

from activities.media.kinds import BadAttachment

SUFFIXES = {"PNG": "png", "JPEG": "jpg", "GIF": "gif", "WEBP": "webp"}
MOST_PIXELS = 65_000_000
MOST_ANIMATED_PIXELS = 4 * MOST_PIXELS
LONGEST_PHOTO_SIDE = 2560
# What is needed to draw it. Anything else (Exif, XMP, IPTC, comments) may say where it was taken, or by whom.
DRAWING = frozenset(
    """adobe adobe_transform aspect background bbox blend chromaticity default_image disposal dpi duration extension
    gamma icc_profile interlace jfif jfif_density jfif_unit jfif_version loop progression progressive srgb timestamp
    transparency version""".split()  # noqa: SIM905
)


def clean(data: bytes) -> tuple[str, bytes]:
    """Its true suffix, and its bytes, which are unchanged when there is nothing to remove."""
    try:
        with Image.open(BytesIO(data), formats=list(SUFFIXES)) as picture:
            # Phones add a depth map or a second exposure, which makes a JPEG an MPO.
            format = "JPEG" if picture.format == "MPO" else str(picture.format)
            frames = 1 if format == "JPEG" else getattr(picture, "n_frames", 1)
            pixels = picture.width * picture.height
            if pixels > MOST_PIXELS or pixels * frames > MOST_ANIMATED_PIXELS:
                raise Image.DecompressionBombError
            shrink = format == "JPEG" and max(picture.size) > LONGEST_PHOTO_SIDE
            if shrink:
                picture.thumbnail((LONGEST_PHOTO_SIDE, LONGEST_PHOTO_SIDE))
            picture.load()
            if shrink or not DRAWING.issuperset(picture.info):
                data = _redraw(picture, format, frames)
            return SUFFIXES[format], data
    except Image.DecompressionBombError:
        raise BadAttachment(_("It has too many pixels. Save a smaller copy.")) from None
    except (OSError, ValueError, SyntaxError, EOFError, IndexError):
        raise BadAttachment(_("It is damaged, or not really a picture. Save it again as PNG or JPEG.")) from None


def _redraw(picture: Image.Image, format: str, frames: int) -> bytes:
    if frames == 1:
        ImageOps.exif_transpose(picture, in_place=True)  # Which way is up is among what is removed.
    picture.info = {key: value for key, value in picture.info.items() if key in DRAWING}
    redrawn = BytesIO()
    picture.save(
        redrawn,
        format,
        save_all=frames > 1,
        quality=90,
        comment=b"",
        icc_profile=picture.info.get("icc_profile"),
        **({"duration": _durations(picture, frames)} if format == "WEBP" and frames > 1 else {}),
    )
    return redrawn.getvalue()


def _durations(picture: Image.Image, frames: int) -> list[int]:
    durations = []
    for frame in range(frames):
        picture.seek(frame)
        picture.load()
        durations.append(picture.info["duration"])
    return durations
