"""Drawing a page of a PDF, a TIFF or a production's images."""

import io
import zipfile
from concurrent.futures import ThreadPoolExecutor
from typing import IO, TYPE_CHECKING, NamedTuple

from PySide6.QtGui import QImage

from review_assist import Matter, ReviewAssistError
from review_assist.matter.documents import Document

if TYPE_CHECKING:
    from PIL.Image import Image

THREAD = ThreadPoolExecutor(1, "pages")
"""PDFium must never be used from two threads, so every page is drawn on this one."""
_MOST_PIXELS = 4000  # along either side


class Drawn(NamedTuple):
    image: QImage
    number: int
    """From 0."""
    pages: int


def draw_page(matter: Matter, document: Document, number: int, width: int) -> Drawn:
    """A production's own images come first: they bear its redactions and stamps."""
    try:
        if packed := matter.documents.open_native(document.control_number, page_images=True):
            with packed, zipfile.ZipFile(packed) as archive:
                images = archive.infolist()
                image = io.BytesIO(archive.read(images[place := min(number, len(images) - 1)]))
            if len(images) > 1:
                return Drawn(_draw(image, 0, width).image, place, len(images))
            return _draw(image, number, width)
        with matter.documents.open_native(document.control_number) or io.BytesIO() as native:
            return _draw(native, number, width)
    except ReviewAssistError:
        raise
    except Exception as error:  # the libraries raise all kinds on a damaged file
        raise ReviewAssistError(
            "The file is damaged or encrypted; read its text, or save the native."
        ) from error


def _draw(file: IO[bytes], number: int, width: int) -> Drawn:
    is_pdf = b"%PDF-" in file.read(1024)
    file.seek(0)
    picture, number, count = (_from_pdf if is_pdf else _from_picture)(file, number, width)
    pixels = picture.convert("RGB").tobytes()
    image = QImage(pixels, picture.width, picture.height, 3 * picture.width, QImage.Format.Format_RGB888)
    return Drawn(image.copy(), number, count)


def _from_pdf(file: IO[bytes], number: int, width: int) -> tuple["Image", int, int]:
    import pypdfium2

    pdf = pypdfium2.PdfDocument(file)
    try:
        pdf.init_forms()
        number = min(number, len(pdf) - 1)
        page = pdf[number]
        bitmap = page.render(scale=_scale(page.get_width(), page.get_height(), width))
        picture = bitmap.to_pil().copy()
        bitmap.close()
        return picture, number, len(pdf)
    finally:
        pdf.close()


def _from_picture(file: IO[bytes], number: int, width: int) -> tuple["Image", int, int]:
    from PIL import Image, ImageOps

    from review_assist.readers.image import FORMATS

    with Image.open(file, formats=FORMATS) as picture:
        count = getattr(picture, "n_frames", 1)
        picture.seek(number := min(number, count - 1))
        upright = ImageOps.exif_transpose(picture)
    scale = min(_scale(*upright.size, width), 2)
    size = max(1, round(upright.width * scale)), max(1, round(upright.height * scale))
    smooth = upright.convert("L" if upright.mode in ("1", "L") else "RGBA").resize(
        size, Image.Resampling.LANCZOS
    )
    return Image.alpha_composite(Image.new("RGBA", size, "white"), smooth.convert("RGBA")), number, count


def _scale(width: float, height: float, wanted_width: int) -> float:
    return min(wanted_width / width, _MOST_PIXELS / max(width, height))
