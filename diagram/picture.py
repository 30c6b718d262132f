"""Opens a picture file as dark ink on light paper, cut to the figure and of a workable size."""

import io
import math
import warnings
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageOps, UnidentifiedImageError

from diagram.lighting import whitened
from mwp_core.errors import InputError

MAX_PIXELS = 64_000_000
MIN_SIDE = 32  # pixels, of the longer side
THINNEST = 10  # pixels: points on one line make a very low figure
FORMATS = ("PNG", "JPEG", "WEBP", "GIF", "BMP", "TIFF", "HEIF")
SEARCH_SIDE = 2400  # pixels: a larger picture is reduced before the figure is looked for in it
WORKING_SIDE = 1000  # pixels: the figure itself needs no more
INK_CONTRAST = 60  # grey levels between paper and anything drawn on it
MARGIN = 0.025  # of the figure's size, left round it as in the pictures that trained the detector
ORIENTATION = 0x0112  # the EXIF tag
STRIP = 64  # reduced rows converted at a time, so that a huge picture is never copied whole


@dataclass(frozen=True)
class Picture:
    """`rgb` is the part of the file's picture at `origin`, with `zoom` file pixels to a pixel."""

    rgb: NDArray[np.uint8]
    origin: complex = 0j
    zoom: float = 1.0

    def in_file(self, point: complex) -> complex:
        return self.origin + (point + 0.5 + 0.5j) * self.zoom - 0.5 - 0.5j

    def png(self) -> bytes:
        return cv2.imencode(".png", self.rgb[..., ::-1])[1].tobytes()

    def from_file(self, point: complex) -> complex:
        return (point + 0.5 + 0.5j - self.origin) / self.zoom - 0.5 - 0.5j


def open_page(source: Path | bytes) -> Picture:
    """The whole picture, as ink on white. Raises InputError, with the cause, if it is unusable."""
    path = source if isinstance(source, Path) else "the file"
    try:
        with warnings.catch_warnings(action="ignore"), _opened(source) as image:
            pixels, longest = image.width * image.height, max(image.size)
            if pixels > MAX_PIXELS:
                raise Image.DecompressionBombError
            if longest < MIN_SIDE or min(image.size) < THINNEST:
                raise InputError(f"{path} is only {image.width} × {image.height} pixels")
            small = _reduced(image)
    except InputError:
        raise
    except Image.DecompressionBombError:
        raise InputError(f"{path} is past the limit of {MAX_PIXELS // 10**6} megapixels") from None
    except FileNotFoundError:
        raise InputError(f"{path} does not exist") from None
    except UnidentifiedImageError:
        kinds = "a PNG, JPEG, WebP, HEIC, GIF, BMP or TIFF picture"
        size = source.stat().st_size if isinstance(source, Path) else len(source)
        raise InputError(f"{path} is {f'not {kinds}' if size else 'empty'}") from None
    except (OSError, SyntaxError, ValueError, EOFError, RuntimeError) as error:
        cause = getattr(error, "strerror", None) or "the picture is truncated or damaged"
        raise InputError(f"cannot read {path}: {cause}") from None
    return Picture(whitened(np.asarray(small)), 0j, longest / max(small.size))


def _opened(source: Path | bytes) -> Image.Image:
    path = source if isinstance(source, Path) else io.BytesIO(source)
    try:
        return Image.open(path, formats=FORMATS[:-1])
    except UnidentifiedImageError:
        import pillow_heif

        pillow_heif.register_heif_opener()
        return Image.open(path, formats=FORMATS[-1:])


def _reduced(image: Image.Image) -> Image.Image:
    """Upright, on white, and within SEARCH_SIDE."""
    shrink = min(SEARCH_SIDE / max(image.size), 1) / 2
    if shrink < 0.5:
        image.draft("RGB", (math.ceil(image.width * shrink), math.ceil(image.height * shrink)))
    factor = math.ceil(max(image.size) / SEARCH_SIDE)
    small = Image.new("RGBA", (math.ceil(image.width / factor), math.ceil(image.height / factor)))
    for top in range(0, image.height, STRIP * factor):
        strip = image.crop((0, top, image.width, min(top + STRIP * factor, image.height)))
        if strip.mode.startswith("I"):  # 16 bits of grey
            strip = Image.fromarray((np.asarray(strip) >> 8).astype(np.uint8))
        small.paste(strip.convert("RGBA").reduce(factor), (0, top // factor))
    rgba = np.asarray(small)
    sample = rgba[::2, ::2].reshape(-1, 4)
    clear = sample[:, 3] < 128
    light_ink = clear.mean() > 0.5 and not (sample[~clear, :3].min(axis=1) < 160).any()
    paper = Image.new("RGBA", small.size, "black" if light_ink else "white")
    flat = Image.alpha_composite(paper, small).convert("RGB")
    flat.getexif()[ORIENTATION] = image.getexif().get(ORIENTATION, 1)
    return ImageOps.exif_transpose(flat)


def cropped(page: Picture) -> Picture:
    """Cut to its ink."""
    rgb, zoom = page.rgb, page.zoom
    light = cv2.inRange(rgb, np.full(3, 255 - INK_CONTRAST), np.full(3, 255))
    x, y, width, height = cv2.boundingRect(cv2.bitwise_not(light))
    if max(width, height) < MIN_SIDE / 2 or min(width, height) < THINNEST / 2:
        raise InputError("no figure was found in the picture: it is blank")
    margin = math.ceil(MARGIN * max(width, height))
    figure = rgb[y : y + height, x : x + width]
    framed: cv2.typing.MatLike = np.pad(figure, ((margin,), (margin,), (0,)), constant_values=255)
    scale = min(WORKING_SIDE / max(framed.shape), 1)
    if scale < 1:
        framed = cv2.resize(framed, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    return Picture(
        np.asarray(framed, np.uint8), complex(x - margin, y - margin) * zoom, zoom / scale
    )
