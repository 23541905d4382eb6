"""Small files of each kind, made in memory."""

import io
import zipfile

from pypdf import PdfWriter
from pypdf.generic import DictionaryObject, NameObject, StreamObject


def saved(save):
    file = io.BytesIO()
    save(file)
    return file.getvalue()


def pdf(pages, password=None):
    """Each page is a list of lines. One that begins with # is in large type."""
    writer = PdfWriter()
    font = {"/Type": "/Font", "/Subtype": "/Type1", "/BaseFont": "/Helvetica"}
    font = DictionaryObject({NameObject(key): NameObject(value) for key, value in font.items()})
    for lines in pages:
        page = writer.add_blank_page(600, 800)
        fonts = DictionaryObject({NameObject("/F"): font})
        page[NameObject("/Resources")] = DictionaryObject({NameObject("/Font"): fonts})
        stream = StreamObject()
        drawn = (
            f"BT /F {16 if line[0] == '#' else 10} Tf 50 {750 - 20 * row} Td ({line.lstrip('#')}) Tj ET"
            for row, line in enumerate(lines)
        )
        stream.set_data("\n".join(drawn).encode())
        page.replace_contents(stream)
    if password is not None:
        writer.encrypt(password, "the owner's", algorithm="AES-128")
    return saved(writer.write)


def zipped(name, size):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr(name, bytes(size))
    return file.getvalue()
