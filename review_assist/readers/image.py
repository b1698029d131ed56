"""Scans, faxes and photographs, which have no text until OCR finds it."""

import warnings
from dataclasses import replace

from PIL import Image

from review_assist.readers import ocr
from review_assist.readers.builder import TextBuilder
from review_assist.readers.contract import Reading, Source, UnreadableError
from review_assist.status import Status
from review_assist.text.regions import RegionKind

MAX_PIXELS = 150_000_000
MAX_PAGES = 20_000
FORMATS = ("TIFF", "PNG", "JPEG", "GIF", "BMP", "WEBP", "JPEG2000")  # some others start outside programs
_DAMAGE = (OSError, SyntaxError, TypeError, ValueError)  # all of which Pillow raises for bad data
_LOGO_PIXELS, _LOGO_SIDE = 60_000, 400
_SMALLEST_WRITING = (40, 12)
_SMALL_WRITING_PIXELS = 1_000_000  # Tesseract reads screen-sized letters better once they are doubled


def read(source: Source) -> Reading:
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(source.stream, formats=FORMATS) as image:
            return _read_small(image, source) if _is_small(image) else _read_pages(image, source)
    except Image.DecompressionBombError:
        raise _too_large() from None
    except _DAMAGE as error:
        raise UnreadableError(Status.CORRUPT, "The picture is damaged or cut short.") from error


def _too_large() -> UnreadableError:
    return UnreadableError(
        Status.TOO_LARGE,
        f"It has more than {MAX_PIXELS:,} pixels on a page, or more than {MAX_PAGES:,} pages.",
    )


def _is_small(image: Image.Image) -> bool:
    is_logo = image.width * image.height <= _LOGO_PIXELS and max(image.size) <= _LOGO_SIDE
    return image.format != "TIFF" and (is_logo or min(image.size) < _SMALLEST_WRITING[1])


def _read_small(image: Image.Image, source: Source) -> Reading:
    """Logos and spacers come with most mail. They get a quick look, and are never exceptions."""
    out = TextBuilder()
    recogniser = ocr.Recogniser(source)
    if recogniser.is_on and image.width >= _SMALLEST_WRITING[0] and image.height >= _SMALLEST_WRITING[1]:
        out.add_block(RegionKind.OCR, recogniser.read(_prepared(image)[0], 1, is_upright=True))
    if not out.text():
        out.add(f"[Picture, {image.width} × {image.height} pixels]")
    return out.reading()


def _read_pages(image: Image.Image, source: Source) -> Reading:
    out = TextBuilder()
    recogniser = ocr.Recogniser(source)
    number = 1
    try:
        while True:
            if number > MAX_PAGES or image.width * image.height > MAX_PIXELS:
                raise _too_large()
            if recogniser.is_on:
                picture, dpi = _prepared(image)
                with out.region(RegionKind.PAGE, str(number)):
                    out.add_block(RegionKind.OCR, recogniser.read(picture, number, dpi))
            else:
                recogniser.skip(number)
            if image.format != "TIFF":  # other formats' frames are not pages
                break
            number += 1
            image.seek(number - 1)
    except EOFError:
        pass
    except _DAMAGE:
        return replace(out.reading(), status=Status.CORRUPT, reason=f"It is damaged at page {number}.")
    return recogniser.report(out.reading())


def _prepared(image: Image.Image) -> tuple[Image.Image, float | None]:
    """The page in grey on white, with square pixels and at a size that suits OCR, and its resolution."""
    across, down = (float(dpi) for dpi in image.info.get("dpi", (0, 0)))
    is_scan = 90 < down <= across <= 2400 and across >= 150  # screens and cameras give meaningless figures
    stretch = min(across / down, 4) if is_scan else 1  # faxes have half as many rows as columns to the inch
    scale: float = 2 if image.width * image.height < _SMALL_WRITING_PIXELS and not is_scan else 1
    scale *= ocr.scale_to_fit(image.width * scale, image.height * stretch * scale)
    size = max(round(image.width * scale), 1), max(round(image.height * stretch * scale), 1)
    return _grey(image).resize(size, Image.Resampling.LANCZOS), across * scale if is_scan else None


def _grey(image: Image.Image) -> Image.Image:
    if image.mode.startswith("I;16"):
        return image.convert("I").point(lambda shade: shade / 256).convert("L")
    if not image.has_transparency_data:
        return image.convert("L")
    grey, opacity = image.convert("RGBA").convert("LA").split()
    page = Image.new("L", image.size, "white")
    page.paste(grey, mask=opacity)
    return page
