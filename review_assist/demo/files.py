"""Small Word and PDF files, written directly so that they are quick and the same on every run.

A paragraph that starts with "# " is a heading.
"""

import hashlib
import textwrap
from html import escape
from io import BytesIO
from zipfile import ZipFile, ZipInfo

OPEN_XML = "http://schemas.openxmlformats.org"
WORD = "application/vnd.openxmlformats-officedocument.wordprocessingml.document"
MEDIA_TYPES = {"docx": WORD, "pdf": "application/pdf"}
DOCX_PARTS = {
    "[Content_Types].xml": f'<Types xmlns="{OPEN_XML}/package/2006/content-types">'
    '<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
    '<Default Extension="xml" ContentType="application/xml"/>'
    f'<Override PartName="/word/document.xml" ContentType="{WORD}.main+xml"/></Types>',
    "_rels/.rels": f'<Relationships xmlns="{OPEN_XML}/package/2006/relationships"><Relationship Id="rId1" '
    f'Type="{OPEN_XML}/officeDocument/2006/relationships/officeDocument" Target="word/document.xml"/>'
    "</Relationships>",
}
PAGE_TOP, MARGIN, LINE_HEIGHT, LINE_LENGTH = 720, 72, 15, 88
PASSWORD_PADDING = bytes.fromhex("28bf4e5e4e758a4164004e56fffa01082e2e00b6d0683e802f0ca9fe6453697a")
FILE_ID = b"Corvane demo PDF"


def make_docx(paragraphs: list[str]) -> bytes:
    body = "".join(
        '<w:p><w:pPr><w:spacing w:after="160"/></w:pPr><w:r><w:rPr>'
        '<w:rFonts w:ascii="Calibri" w:hAnsi="Calibri"/>'
        + ('<w:b/><w:sz w:val="28"/>' if paragraph.startswith("# ") else '<w:sz w:val="22"/>')
        + f"</w:rPr><w:t>{escape(paragraph.removeprefix('# '))}</w:t></w:r></w:p>"
        for paragraph in paragraphs
    )
    document = (
        f'<w:document xmlns:w="{OPEN_XML}/wordprocessingml/2006/main"><w:body>{body}</w:body></w:document>'
    )
    with ZipFile(buffer := BytesIO(), "w") as archive:
        for name, xml in (DOCX_PARTS | {"word/document.xml": document}).items():
            member = ZipInfo(name)
            member.create_system = 0  # or the bytes would depend on the platform
            archive.writestr(member, f'<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n{xml}')
    return buffer.getvalue()


def make_pdf(paragraphs: list[str], password: str = "") -> bytes:
    pages, height = [b""], PAGE_TOP
    for paragraph in paragraphs:
        font = b"/Bold 13" if paragraph.startswith("# ") else b"/Plain 11"
        for line in textwrap.wrap(paragraph.removeprefix("# "), LINE_LENGTH, break_on_hyphens=False):
            if height < MARGIN:
                pages.append(b"")
                height = PAGE_TOP
            shown = line.encode("cp1252").hex().encode()
            pages[-1] += b"BT %s Tf %d %d Td <%s> Tj ET\n" % (font, MARGIN, height, shown)
            height -= LINE_HEIGHT
        height -= LINE_HEIGHT // 2
    font = b"<</Type/Font/Subtype/Type1/Encoding/WinAnsiEncoding/BaseFont/Helvetica%s>>"
    return _assemble_pdf(pages, b"/Font<</Plain %s/Bold %s>>" % (font % b"", font % b"-Bold"), password)


def make_scan(lines: list[str]) -> bytes:
    """A PDF that is only a picture of its text."""
    from PIL import Image, ImageDraw

    page = Image.new("1", (1275, 1650), 1)
    ImageDraw.Draw(page).multiline_text((100, 150), "\n".join(lines), font_size=40, spacing=24)
    page.save(buffer := BytesIO(), "PDF", resolution=150, creationDate=None, modDate=None)
    return buffer.getvalue()


def _assemble_pdf(pages: list[bytes], resources: bytes, password: str) -> bytes:
    """Objects 1 and 2 are the catalogue and the page tree. Each page and its content follow."""
    numbers = range(3, 3 + 2 * len(pages), 2)
    kids = b" ".join(b"%d 0 R" % number for number in numbers)
    objects = [b"<</Type/Catalog/Pages 2 0 R>>", b"<</Type/Pages/Kids[%s]/Count %d>>" % (kids, len(pages))]
    key, encryption = _lock(password) if password else (b"", b"")
    for number, content in zip(numbers, pages, strict=True):
        page = b"<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Resources<<%s>>/Contents %d 0 R>>"
        stored = _rc4(_md5(key + (number + 1).to_bytes(5, "little"))[:10], content) if key else content
        stream = b"<</Length %d>>\nstream\n%s\nendstream" % (len(stored), stored)
        objects += [page % (resources, number + 1), stream]
    file, table = b"%PDF-1.4\n%\xe2\xe3\xcf\xd3\n", b"0000000000 65535 f \n"
    for number, content in enumerate(objects, 1):
        table += b"%010d 00000 n \n" % len(file)
        file += b"%d 0 obj\n%s\nendobj\n" % (number, content)
    size = len(objects) + 1
    trailer = b"trailer\n<</Size %d/Root 1 0 R%s>>\nstartxref\n%d\n%%%%EOF\n" % (size, encryption, len(file))
    return file + b"xref\n0 %d\n" % size + table + trailer


def _lock(password: str) -> tuple[bytes, bytes]:
    """The key and trailer entries of PDF's oldest password scheme. Unlike pypdf's, they never vary."""
    padded, permissions = (password.encode() + PASSWORD_PADDING)[:32], -4
    owner = _rc4(_md5(padded)[:5], padded)
    key = _md5(padded + owner + permissions.to_bytes(4, "little", signed=True) + FILE_ID)[:5]
    user = _rc4(key, PASSWORD_PADDING)
    encryption = f"/Encrypt<</Filter/Standard/V 1/R 2/P {permissions}/O<{owner.hex()}>/U<{user.hex()}>>>"
    return key, f"{encryption}/ID[<{FILE_ID.hex()}><{FILE_ID.hex()}>]".encode()


def _md5(content: bytes) -> bytes:
    return hashlib.md5(content, usedforsecurity=False).digest()


def _rc4(key: bytes, content: bytes) -> bytes:
    from cryptography.hazmat.decrepit.ciphers.algorithms import ARC4
    from cryptography.hazmat.primitives.ciphers import Cipher

    return Cipher(ARC4(key), mode=None).encryptor().update(content)
