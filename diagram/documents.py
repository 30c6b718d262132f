"""Opens a PDF or a picture as pages, each with the text that a PDF holds for it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import cv2
import numpy as np

from diagram.lighting import whitened
from diagram.picture import SEARCH_SIDE, Picture, open_page
from diagram.typeset import Glyph, glyphs
from mwp_core.errors import InputError

MAX_PAGES = 50
MAX_TILT, TILT_STEP = 6.0, 0.2  # degrees


@dataclass(frozen=True)
class Leaf:
    """`glyphs` are a PDF's own characters."""

    picture: Picture
    glyphs: Sequence[Glyph] = ()


def is_pdf(source: Path | bytes) -> bool:
    if isinstance(source, bytes):
        return b"%PDF-" in source[:1024]
    try:
        with source.open("rb") as file:
            return is_pdf(file.read(1024))
    except (OSError, ValueError):
        return False


def leaves(source: Path | bytes, only: int | None = None, upright: bool = True) -> Iterator[Leaf]:
    """Each page, or `only` that one, from 1. A page with no text of its own is put `upright`."""
    level = _upright if upright else lambda picture: picture
    if not is_pdf(source):
        yield Leaf(level(open_page(source)))
        return
    import pypdfium2

    try:
        document = pypdfium2.PdfDocument(source)
        if len(document) > MAX_PAGES:
            raise InputError(f"the PDF has {len(document):,} pages; the limit is {MAX_PAGES}")
        if only and only > len(document):
            raise InputError(f"the PDF has no page {only}")
        for page in [document[only - 1]] if only else document:
            bitmap = page.render(scale=SEARCH_SIDE / max(page.get_size()), rev_byteorder=True)
            picture = Picture(whitened(np.ascontiguousarray(bitmap.to_numpy()[..., :3])))
            typed = list(glyphs(page, bitmap.get_posconv(page)))
            yield Leaf(picture if typed else level(picture), typed)
    except pypdfium2.PdfiumError as error:
        cause = "locked with a password" if "password" in str(error) else "damaged"
        raise InputError(f"the PDF is {cause}") from None


def page_count(source: bytes) -> int:
    import pypdfium2

    return len(pypdfium2.PdfDocument(source)) if is_pdf(source) else 1


def _upright(page: Picture) -> Picture:
    """Lines of text are level when the rows of ink are most unlike each other."""
    y, x = np.nonzero(page.rgb[::2, ::2, 1] < 150)
    if not 0 < len(y) < page.rgb.size / 50:
        return page

    def contrast(degrees: float) -> float:
        rows = np.round(y - x * np.tan(np.radians(degrees))).astype(int)
        return float((np.diff(np.bincount(rows - rows.min()), prepend=0) ** 2).sum())

    tilts = np.arange(-MAX_TILT, MAX_TILT + 1e-6, TILT_STEP).tolist()
    if abs(tilt := max(tilts, key=contrast)) < 1.5 * TILT_STEP:
        return page
    size = page.rgb.shape[1::-1]
    turn = cv2.getRotationMatrix2D((size[0] / 2, size[1] / 2), tilt, 1)
    turned = cv2.warpAffine(page.rgb, turn, size, None, cv2.INTER_CUBIC, 0, (255,) * 3)
    return replace(page, rgb=np.asarray(turned, np.uint8))
