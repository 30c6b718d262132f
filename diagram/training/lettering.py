"""Invents labels and typesets them, in the reader's spelling (see `networks.ALPHABET`)."""

import re
import string
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import TypeVar

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

from mwp_core.errors import InputError

T = TypeVar("T")
Rng = np.random.Generator
Ink = NDArray[np.uint8]

EM = 40  # pixels
FONT_FOLDERS = ("/usr/share/fonts", "/usr/share/texmf/fonts")
# Upright and italic files. Condensed sans faces are the commonest in textbooks, so they repeat.
FAMILIES = (
    *[("NimbusSansNarrow-Regular", "NimbusSansNarrow-Oblique")] * 3,
    *[("texgyreheroscn-regular", "texgyreheroscn-italic")] * 2,
    *[("NimbusSans-Regular", "NimbusSans-Italic")] * 3,
    ("NimbusSansNarrow-Bold", "NimbusSansNarrow-BoldOblique"),
    ("NimbusSans-Bold", "NimbusSans-BoldItalic"),
    ("LiberationSansNarrow-Regular", "LiberationSansNarrow-Italic"),
    ("LiberationSans-Regular", "LiberationSans-Italic"),
    ("LiberationSerif-Regular", "LiberationSerif-Italic"),
    ("NimbusRoman-Regular", "NimbusRoman-Italic"),
    ("NimbusRoman-Bold", "NimbusRoman-BoldItalic"),
    ("DejaVuSans", "DejaVuSans-Oblique"),
    ("DejaVuSans-Bold", "DejaVuSans-BoldOblique"),
    ("DejaVuSerif", "DejaVuSerif-Italic"),
    ("Carlito-Regular", "Carlito-Italic"),
    ("Caladea-Regular", "Caladea-Italic"),
    ("OpenSans-Regular", "OpenSans-Italic"),
    ("Roboto-Regular", "Roboto-Italic"),
    ("RobotoCondensed-Regular", "RobotoCondensed-Italic"),
    ("lmroman10-regular", "lmroman10-italic"),
    ("P052-Roman", "P052-Italic"),
    *[("URWGothic-Book", "URWGothic-BookOblique")] * 2,  # its 6 and 9 have straight stems
    ("URWGothic-Demi", "URWGothic-DemiOblique"),
    ("OpenSans-Light", "OpenSans-LightItalic"),
    ("C059-Roman", "C059-Italic"),
    ("URWBookman-Light", "URWBookman-LightItalic"),
    ("LiberationMono-Regular", "LiberationMono-Italic"),
)
SERIFS = (
    ("LiberationSerif-Regular", "LiberationSerif-Italic"),
    ("NimbusRoman-Regular", "NimbusRoman-Italic"),
)
SYMBOL_FONTS = ("LiberationSerif-Regular", "LiberationSans-Regular", "DejaVuSans", "FreeSerif")
SCRIPT_FONTS = ("Z003-MediumItalic", "P052-BoldItalic", "FreeSerifBoldItalic")
UNITS = ("cm", "cm", "m", "m", "mm", "in.", "in.", "in", "ft", "ft", "yd", "km", "mi", "units")
_VULGAR = {"½": "[1|2]", "¼": "[1|4]", "¾": "[3|4]"}
_PIECE = re.compile(r"√([^}]*)\}|\[([^|]*)\|([^\]]*)\]|(.)")


def pick(rng: Rng, options: Sequence[T]) -> T:
    return options[int(rng.integers(len(options)))]


def invent(rng: Rng, role: str) -> str:
    """A label such as a textbook prints for `role`. Spaces are for the typesetter only."""
    roll = rng.random()
    if role == "point":
        letter = pick(rng, string.ascii_uppercase)
        return letter + ("'" if roll < 0.05 else pick(rng, "11223") if roll < 0.08 else "")
    if role == "line":
        return pick(rng, "ℓℓℓlmnmnpqrstabcdjkuvw")
    if role == "angle":
        return str(rng.integers(1, 20)) if roll < 0.85 else pick(rng, "θθααββγφ?")
    if role == "area":
        amount = _number(rng) if roll < 0.7 else _variable(rng)
        subject = pick(rng, (*"AAAAP", "Area", "Area", "area", "Perimeter"))
        unit = pick(rng, UNITS).rstrip(".") + "²" * (subject[0] != "P")
        return f"{subject} = {amount}" + f" {unit}" * (rng.random() < 0.8)
    if role == "other":
        return "".join(pick(rng, string.ascii_letters) for _ in range(rng.integers(2, 9)))
    if rng.random() < 0.13:
        return _unusual(rng, role)
    if role == "degree":
        if roll < 0.5:
            return _number(rng) + "°"
        if roll < 0.53:
            return f"[{_variable(rng)}°|{rng.integers(2, 10)}]"
        return _term(rng) + "°" if roll < 0.72 else f"({_sum(rng)})°"
    text = _number(rng) if roll < 0.45 else _term(rng) if roll < 0.7 else _sum(rng)
    if rng.random() < 0.05:
        ends = "".join(pick(rng, string.ascii_uppercase) for _ in range(2))
        text = f"{pick(rng, (_variable(rng), ends))} = {text}"
    return text + " " + pick(rng, UNITS) if rng.random() < (0.4 if roll < 0.5 else 0.05) else text


def _unusual(rng: Rng, role: str) -> str:
    """Notations that are rare, and that would pass for something else if they were never seen."""
    whole, small, part = _whole(rng), int(rng.integers(2, 12)), int(rng.integers(1, 60))
    lead = pick(rng, ("", "", "2", "3", "5"))
    if role == "degree":
        greek = lead + pick(rng, "θαβ")
        return pick(rng, (
            f"{rng.integers(1, 180)}°{pick(rng, ('', ' '))}{part}'", f"{lead}π/{small}",
            f"[{lead}π|{small}]", greek, f"{greek} + {part}°",
        ))  # fmt: skip
    plain = f"{lead}{_variable(rng)} {pick(rng, '+-')} {part}"
    unit = pick(rng, ("", f" {pick(rng, UNITS)}"))
    return pick(rng, (
        f"{pick(rng, (small, part))},{rng.integers(1000):03}{unit}", f".{pick(rng, (small, part))}",
        f"{whole}'", f"{whole}''", f"{small}' {part % 12}''", f"{small} ft {part % 12} in.",
        f"√{plain}}}", f"[{plain}|{small}]", f"{lead}√{whole}}}{unit}",
        f"{small}{pick(rng, [*_VULGAR])}{unit}",
    ))  # fmt: skip


def _variable(rng: Rng) -> str:
    return pick(rng, "xxxxxyyyzzabchrw" if rng.random() < 0.7 else "abcdefghjkmnpqrstuvwxyz")


def _whole(rng: Rng) -> str:
    return str(rng.integers(1, pick(rng, (10, 10, 30, 100, 100, 200, 1200))))


def _number(rng: Rng) -> str:
    roll, lead = rng.random(), pick(rng, ("", str(rng.integers(1, 16))))
    if roll < 0.62:
        return _whole(rng)
    if roll < 0.8:
        return (
            f"{rng.integers(0, pick(rng, (10, 100)))}.{rng.integers(0, pick(rng, (10, 10, 100)))}"
        )
    if roll < 0.9:
        return f"{lead}√{rng.integers(2, pick(rng, (8, 8, 99)))}}}"
    if roll < 0.97:
        return f"{lead}[{rng.integers(1, 10)}|{rng.integers(2, 13)}]"
    return pick(rng, (f"{lead}π", f"{_whole(rng)}/{_whole(rng)}", f"[{lead}√3}}|2]"))


def _term(rng: Rng) -> str:
    roll, name = rng.random(), _variable(rng)
    if roll < 0.06:
        return f"[{pick(rng, ('', '2', '3', '5'))}{name}|{rng.integers(2, 10)}]"
    if roll < 0.14:
        return f"[{rng.integers(1, 10)}|{rng.integers(2, 10)}]{name}"
    factor = "" if roll < 0.5 else str(rng.integers(2, 20)) if roll < 0.93 else _number(rng)
    return factor + name + (pick(rng, "²²²³") if rng.random() < 0.06 else "")


def _sum(rng: Rng) -> str:
    parts = [_term(rng), _term(rng) if rng.random() < 0.1 else _whole(rng)]
    if rng.random() < 0.08:
        parts[1] = _number(rng)
    if rng.random() < 0.15:
        parts.reverse()
    text = pick(rng, (" + ", " - ", " + ", " - ", "+", "-")).join(parts)
    return f"{rng.integers(2, 10)}({text})" if rng.random() < 0.04 else text


def spelling(label: str) -> str:
    """What the reader should say for an invented label."""
    return written_out(label).replace(" ", "")


def written_out(text: str) -> str:
    """With only the letters that the networks can say."""
    return text.translate(str.maketrans({"ℓ": "l", "‾": "", **_VULGAR}))


@cache
def _font_files() -> dict[str, Path]:
    return {f.stem: f for folder in FONT_FOLDERS for f in Path(folder).rglob("*.[ot]tf")}


@cache
def _face(font: str, size: int) -> ImageFont.FreeTypeFont:
    """Pillow's own font stands in for one that is not installed."""
    file = _font_files().get(font)
    face = ImageFont.truetype(file, size) if file else ImageFont.load_default(size)
    assert isinstance(face, ImageFont.FreeTypeFont)
    return face


def require_fonts() -> None:
    fonts = {*SYMBOL_FONTS, *SCRIPT_FONTS, *(font for family in FAMILIES for font in family)}
    if missing := fonts - _font_files().keys():
        raise InputError(f"the font {min(missing)} is not installed; docs/models.md lists them")


@cache
def _glyph(font: str, character: str) -> tuple[Ink, int]:
    """A glyph on a strip 3 ems high, drawn half an em in, and its advance."""
    face = _face(font, EM)
    advance = round(face.getlength(character))
    strip = Image.new("L", (advance + EM, 3 * EM))
    ImageDraw.Draw(strip).text((EM // 2, 2 * EM), character, 255, face, anchor="ls")
    return np.asarray(strip), advance


def hinted(rng: Rng, label: str) -> Ink:
    """The label's ink at a size of a few pixels."""
    family = pick(rng, FAMILIES + SERIFS * 12)
    face = _face(family[label[0].isalpha() and rng.random() < 0.8], int(rng.integers(9, 19)))
    if set(label) & set("πθαβγφ"):
        face = _face(pick(rng, SYMBOL_FONTS), int(face.size))
    page = Image.new("L", (20 * len(label) + 20, 40))
    pen, subscript = ImageDraw.Draw(page), re.fullmatch(r"[A-Z]\d", label)
    pen.fontmode = pick(rng, "LL1")
    pen.text((5 + rng.random(), 25), label[0] if subscript else label, 255, face, anchor="ls")
    if subscript:
        small = _face(family[0], max(int(face.size * 0.65), 7))
        pen.text((5 + face.getlength(label[0]), 27), label[1], 255, small, anchor="ls")
    ink = (np.asarray(page) / 255) ** rng.uniform(0.5, 1.5) * 255
    return _trim(ink.astype(np.uint8))


def _trim(ink: Ink) -> Ink:
    x, y, width, height = cv2.boundingRect(ink)
    return ink[y : y + height, x : x + width]


def _paste(page: Ink, ink: Ink, x: int, y: int) -> None:
    window = page[y : y + ink.shape[0], x : x + ink.shape[1]]
    np.maximum(window, ink[: window.shape[0], : window.shape[1]], out=window)


def typeset(rng: Rng, label: str, family: tuple[str, str], prose: bool = False) -> Ink:
    """The label's ink, trimmed, at EM pixels to the em. In `prose`, words are upright."""
    upright, italic = family
    slanted = italic if rng.random() < 0.75 else upright
    if len(label) == 1 and label.islower() and rng.random() < 0.15:
        slanted = pick(rng, SCRIPT_FONTS)
    tracking, space = int(rng.integers(-1, 3)), int(rng.integers(4, 14)) + 5 * prose
    spans = [word.span() for word in re.finditer(r"[A-Z]?[a-z]{2,}", label)] * prose
    page, x, base = np.zeros((3 * EM, (len(label) + 2) * (EM + 8)), np.uint8), EM // 2, 2 * EM

    doubled = False  # whether two primes have just been set as one sign

    def small(text: str, scale: float) -> Ink:
        ink = typeset(rng, text, family)
        return np.asarray(cv2.resize(ink, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA))

    for piece in _PIECE.finditer(label):
        radicand, top, bottom, character = piece.groups()
        if radicand and radicand.isdigit() and rng.random() < 0.3:  # a font's own sign has no bar
            for font, sign in ((pick(rng, SYMBOL_FONTS), "√"), *((upright, d) for d in radicand)):
                ink, advance = _glyph(font, sign)
                _paste(page, ink, x - EM // 2, 0)
                x += advance + int(rng.integers(0, 8)) * (sign == "√")
        elif radicand:
            ink, hook = small(radicand, 1), int(rng.integers(16, 34))
            roof, end = base - ink.shape[0] - int(rng.integers(4, 16)), x + hook + ink.shape[1] + 4
            path = [
                (x + 1, base - 13),
                (x + hook // 4, base - 17),
                (x + hook // 2, base + int(rng.integers(1, 9))),
            ]
            path += [(x + hook, roof), (end, roof)]
            cv2.polylines(page, [np.array(path)], False, 255, pick(rng, (1, 2, 2)), cv2.LINE_AA)
            _paste(page, ink, x + hook + 2, base - ink.shape[0])
            x = end + 2
        elif top:
            scale, gap, bar = rng.uniform(0.65, 1), int(rng.integers(4, 9)), base - 12
            above, below = small(top, scale), small(bottom, scale)
            width = max(above.shape[1], below.shape[1]) + int(rng.integers(2, 8))
            _paste(page, above, x + 2 + (width - above.shape[1]) // 2, bar - gap - above.shape[0])
            _paste(page, below, x + 2 + (width - below.shape[1]) // 2, bar + gap + 2)
            page[bar : bar + 2, x + 2 : x + 2 + width] = 255
            x += width + 5
        elif character in "⌢‾":
            names = re.match("[A-Z]*", label[piece.end() :])
            width = sum(_glyph(slanted, name)[1] for name in (names[0] if names else ""))
            across = np.linspace(-1, 1, 12)
            rise = (1 - across**2) * rng.uniform(5, 9) * (character == "⌢")
            path = np.c_[
                x + 3 + (across + 1) * width / 2, base - rng.integers(33, 38) - rise
            ].tolist()
            cv2.polylines(page, [np.array(path, np.int32)], False, 255, 2, cv2.LINE_AA)
        elif character == " ":
            x += space
        elif character in "²³" or (character.isdigit() and label[0].isupper() and len(label) == 2):
            ink = small(character.translate(str.maketrans("²³", "23")), rng.uniform(0.6, 0.75))
            _paste(
                page, ink, x + 2, base - (int(rng.integers(32, 40)) if character in "²³" else 10)
            )
            x += ink.shape[1] + 4
        else:
            in_unit = (
                piece.start() > label.rfind(" ") > 0 and label.split()[-1].rstrip("²") in UNITS
            )
            in_word = any(start <= piece.start() < end for start, end in spans)
            font = slanted if character.isalpha() and not in_unit and not in_word else upright
            if character in "πθαβγφ" or (character in "+-=°'" and rng.random() < 0.5):
                font = pick(rng, SYMBOL_FONTS)
            elif character in "∠△⊙⊥∥≅∼":
                font = pick(rng, ("DejaVuSans", "FreeSerif", "DejaVuSerif", "latinmodern-math"))
            elif character in "*▁":
                character = pick(rng, "·×") if character == "*" else "_"
            elif character == "ℓ":
                font = pick(rng, ("FreeSerif", "DejaVuSans", "Carlito-Italic"))
            if character == "-":
                character = pick(rng, "−−–-")
            elif label[piece.start() :].startswith("''") and (doubled := rng.random() < 0.6):
                character = "″" if font in SYMBOL_FONTS else '"'
            elif character == "'" and doubled:
                doubled = False
                continue
            elif character == "'" and font in SYMBOL_FONTS:
                character = "′"
            ink, advance = _glyph(font, character)
            _paste(page, ink, x - EM // 2, 0)
            x += advance + tracking
    return _trim(page)
