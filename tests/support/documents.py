"""PDF and Word files, made to order."""

import io
import zipfile

from docx import Document
from pypdf import PdfWriter
from pypdf.generic import DecodedStreamObject, DictionaryObject, NameObject, NumberObject

SCAN = b"q 612 0 0 792 0 0 cm /Scan Do Q"
DRAW_FORM = b"/Form Do "


def printed(text):
    """The drawing instructions for these lines of text."""
    lines = " T* ".join(f"({line}) Tj" for line in text.splitlines())
    return f"BT /F1 10 Tf 12 TL 50 750 Td {lines} ET ".encode("cp1252")


def pdf(*pages, form=b"", password=None):
    """Each page is drawing instructions. An empty password only restricts editing."""
    writer = PdfWriter()

    def stream(data, **entries):
        made = DecodedStreamObject()
        made.set_data(data)
        made.update(_entries(**entries))
        return writer._add_object(made.flate_encode())

    font = _entries(
        Type="/Font", Subtype="/Type1", BaseFont="/Helvetica", Encoding="/WinAnsiEncoding"
    )
    fonts = _entries(F1=font)
    dot = {"Width": 1, "Height": 1, "ColorSpace": "/DeviceGray", "BitsPerComponent": 8}
    reusable = _entries(
        Scan=stream(b"\x80", Subtype="/Image", **dot),
        Form=stream(form, Subtype="/Form", Resources=_entries(Font=fonts)),
    )
    for drawing in pages:
        resources = _entries(Font=fonts, XObject=reusable)
        page = writer.add_blank_page(612, 792)
        page.update(_entries(Resources=resources, Contents=stream(drawing)))
    if password is not None:
        writer.encrypt(password, "owner", algorithm="AES-128")
    writer.write(file := io.BytesIO())
    return file.getvalue()


def _entries(**entries):
    kinds = {str: NameObject, int: NumberObject}
    return DictionaryObject(
        {NameObject(f"/{key}"): kinds.get(type(v), lambda v: v)(v) for key, v in entries.items()}
    )


def word(build):
    """`build` fills in a python-docx document."""
    build(document := Document())
    document.save(file := io.BytesIO())
    return file.getvalue()


def word_xml(**parts):
    """A Word archive whose parts hold this XML."""
    space = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, xml in parts.items():
            archive.writestr(f"word/{name}.xml", f"<w:{name} {space}>{xml}</w:{name}>")
    return file.getvalue()
