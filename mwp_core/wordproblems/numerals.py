"""Finds the numbers in English or Chinese text, however they are written."""

import re
import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal

from mwp_core.errors import InputError
from mwp_core.parsing import MAX_DIGITS
from mwp_core.typography import check_size

Kind = Literal["number", "fraction", "percent", "word"]
Language = Literal["en", "zh"]

HAN = "一-鿿"
_SIGNS = str.maketrans(
    {"−": "-", "–": "-", "⁄": "/", "’": "'", "‘": "'", "“": '"', "”": '"', "。": ". ", "，": ", "}
    | dict.fromkeys("\u200b\ufeff", "")
)
_WORD = (
    r"(?:zero|one|two|three|(?:four|six|seven|nine)(?:teen)?|five|eight(?:een)?|ten|eleven|twelve"
    r"|(?:thir|fif)teen|(?:twen|thir|for|fif|six|seven|eigh|nine)ty|hundred|thousand|[mb]illion)\b"
)
_DIGITS = r"(?:\d{1,3}(?:,\d{3})+(?!\d)|\d+)(?:\.\d+)?|(?<![a-z\d.])\.\d+"
_PARTS = {"half": 2, "halve": 2, "third": 3, "quarter": 4, "fourth": 4, "fifth": 5, "sixth": 6}
_PARTS |= {"seventh": 7, "eighth": 8, "ninth": 9, "tenth": 10, "twelfth": 12, "hundredth": 100}
_MULTIPLES = {"twice": 2, "double": 2, "thrice": 3, "triple": 3, "quadruple": 4, "dozen": 12}
_SCALES = {"hundred": 100, "thousand": 1000, "million": 10**6, "billion": 10**9}
_PART = rf"(?:{'|'.join(_PARTS)})"
_HAN_DIGIT = "零一二两三四五六七八九十"
_HAN_NUMBER = rf"[{_HAN_DIGIT}][{_HAN_DIGIT}百千万亿]*(?:点[零一二三四五六七八九]+)?"
_NUMERAL = re.compile(
    rf"""(?P<skip>\d+(?:st|nd|rd|th)\b|\d+(?::\d\d)?\ ?(?:[ap]\.?m\b|o'clock)|(?<=m\^)[23]
        |(?:第|星期|周)[{_HAN_DIGIT}]+)
    |(?P<whole>\d+)?(?(whole)(?:\ and\ |\ |又|(?=\()))(?P<open>\()?
        (?P<top>\d+)\ ?/\ ?(?P<bottom>0*[1-9]\d*)(?!\.?\d)(?(open)\))(?:(?:th|rd)s?\b)?
    |百分之(?P<hundredths>{_DIGITS}|{_HAN_NUMBER})
    |(?P<han_bottom>\d+|{_HAN_NUMBER})分之(?P<han_top>\d+|{_HAN_NUMBER})
    |(?P<tenths>[一二三四五六七八九]{{1,2}}|[1-9][\d.]*)(?:折|成(?![{HAN}])|成(?=[的五]))
    |(?P<half>一半|\bhalf\b|\bhalved\b)
    |\b(?P<multiple>{"|".join(_MULTIPLES)})[ds]?\b
    |\b(?P<count>an?|{_WORD}|\d+)(?:-(?P<joined>{_PART})s?\b|\ (?P<part>{_PART})s?\b
        (?:(?<=half)|(?<!quarter)(?<!quarters)(?<=s)|(?=\ (?:of|as|the|more|less|an?|times)\b)))
    |(?P<minus>(?<![\w)%.-])(?<![\d)%]\ )-\$?|negative\ )?
        (?:(?P<digits>{_DIGITS})(?:\ (?P<scale>{"|".join(_SCALES)})\b)?
        |\b(?P<words>{_WORD}(?:(?:[ -]|(?<=hundred)\ and\ |(?<=thousand)\ and\ ){_WORD})*)
        |(?P<han>{_HAN_NUMBER}))
        (?P<and_a_half>\ and\ (?:a|one)[ -]half\b)?(?P<percent>\ ?%|\ per\ ?cent\b)?""",
    re.VERBOSE | re.IGNORECASE | re.ASCII,
)


@dataclass(frozen=True)
class Numeral:
    """A number at `start:end` of the text. A "word" says more than its value: twice, half, one."""

    value: Fraction
    start: int
    end: int
    kind: Kind = "number"


def language_of(text: str) -> Language:
    return (
        "zh" if len(re.findall(f"[{HAN}]", text)) > len(re.findall("[A-Za-z]{3,}", text)) else "en"
    )


def tidy(text: str) -> str:
    """One spelling and spacing for what people type in many ways.

    >>> tidy("Ann ’s  pie costs $ ２½ .")
    "Ann's pie costs $2 1/2."
    """
    check_size(text)
    text = re.sub(r"(?<=\d)[\u00a0\u2009\u202f](?=\d{3}(?!\d))|(?<=\d) (?=0\d\d(?!\d))", ",", text)
    text = re.sub(r"(?<!\d)．", ". ", text)
    text = re.sub("(?<=\\d)(?=[¼-¾⅐-⅞])", " ", text).replace("²", "^2").replace("³", "^3")
    text = re.sub(r"\\[dt]?frac ?\{(\d+)\} ?\{(\d+)\}", r" \1/\2", text)
    text = unicodedata.normalize("NFKC", text.translate(_SIGNS)).translate(_SIGNS)
    text = " ".join("".join(c if c.isprintable() else " " for c in text).split())
    text = re.sub(r"\\(?=[$%])|(?<=[$£€(]) | (?=[,?!;%)]|\.(?!\d)|'s\b|n't\b)", "", text)
    text = text.replace(" ' s ", "'s ")
    if language_of(text) == "zh":
        return re.sub(r"(?<![\d,.]) | (?!\d)", "", text)
    if found := re.search(r"(?<![\d,])\d+,\d{1,2}(?![\d,]| and \d)", text):
        point, pair = found[0].replace(",", "."), found[0].replace(",", ", ")
        raise InputError(f"{found[0]} may be one number or two: write {point}, or {pair}")
    return text


def numerals(text: str) -> Iterator[Numeral]:
    """The numbers of a tidy text, in order.

    >>> [str(n.value) for n in numerals("Twenty-one cats ate two thirds of 1,200.5 g, or 5%")]
    ['21', '2/3', '2401/2', '1/20']
    """
    if re.search(rf"[\d,]{{{MAX_DIGITS + 1}}}", text):
        raise InputError(f"a number has over {MAX_DIGITS} digits, the limit")
    position = 0
    while found := _NUMERAL.search(text, position):
        numeral = None
        with suppress(ValueError, ZeroDivisionError):  # words that only look like a number
            numeral = _numeral(found)
        position = numeral.end if numeral else found.end()
        if numeral:
            yield numeral


def _numeral(found: re.Match[str]) -> Numeral | None:
    start, end = found.span()
    if found["skip"]:
        return None
    if found["top"]:
        value = int(found["whole"] or 0) + Fraction(int(found["top"]), int(found["bottom"]))
        return Numeral(value, start, end, "fraction")
    if found["hundredths"]:
        return Numeral(_value(found["hundredths"]) / 100, start, end, "percent")
    if found["han_top"]:
        return Numeral(
            _value(found["han_top"]) / _value(found["han_bottom"]), start, end, "fraction"
        )
    if tenths := found["tenths"]:
        digits = "".join(str(_value(c)) for c in tenths if c != ".")
        return Numeral(Fraction(f"0.{digits}"), start, end, "percent")
    if found["half"] or found["multiple"]:
        value = Fraction(_MULTIPLES[found["multiple"].lower()] if found["multiple"] else "1/2")
        return Numeral(value, start, end, "word")
    if count := found["count"]:
        top = Fraction(1) if count.lower() in ("a", "an") else _value(count)
        return Numeral(
            top / _PARTS[(found["joined"] or found["part"]).lower()], start, end, "fraction"
        )
    if found["han"]:
        if not (end := _han_end(found)):
            return None
        value = _value(found.string[found.start("han") : end])
        end = found.end() if end == found.end("han") else end
    elif found["words"]:
        value, length = _leading_words(found["words"])
        if length < len(found["words"]):  # two numbers in a row: "three five-dollar bills"
            return Numeral(value, start, found.start("words") + length)
    else:
        value = _value(found["digits"]) * _SCALES.get((found["scale"] or "").lower(), 1)
    value = (value + Fraction(bool(found["and_a_half"]), 2)) * (-1 if found["minus"] else 1)
    if found["percent"]:
        return Numeral(value / 100, start, end, "percent")
    kind: Kind = "word" if found[0].lower() in ("one", "two", "两") else "number"
    return Numeral(value, start, end, kind)


def _value(written: str) -> Fraction:
    if written[-1].isdecimal():
        return Fraction(written.replace(",", ""))
    if written.isascii():
        from text_to_num import text2num

        return Fraction(text2num(written.lower().replace("-", " "), "en"))
    from cn2an import cn2an

    return Fraction(str(cn2an(written, "normal")))


def _leading_words(words: str) -> tuple[Fraction, int]:
    """The longest number that a run of number words starts with, and its length."""
    for word in reversed(list(re.finditer(r"\w+", words))):
        with suppress(ValueError):
            return _value(words[: word.end()]), word.end()
    raise ValueError(words)


def _han_end(found: re.Match[str]) -> int:
    """Where Chinese numerals end as a number; 0 if they are part of a name, or just "a"."""
    import rjieba

    text, (start, end) = found.string, found.span("han")
    end -= text[end - 1 : end + 1] in ("千克", "千米", "千瓦", "万元")
    if text[start:end] == "一" or re.match(
        r"年级|年[一-六]|月|季度|\(|[角边]形|好|等奖", text[end:]
    ):
        return 0
    position = 0
    for word, tag in rjieba.tag(text):
        if position == start:
            counts = tag in ("m", "mq", "q") or re.fullmatch("[人岁年天]", word[end - start :])
            return end if counts and not word.endswith("班") else 0
        position += len(word)
    return 0
