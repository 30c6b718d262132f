"""Splits a question into sentences of classified words."""

import difflib
import re
from collections.abc import Collection, Iterator

from geometry.question import lexicon
from geometry.vocabulary import UNITS

Word = tuple[str, str]  # a terminal of the grammar, or "" for a keyword; and the text

UNKNOWN = "UNKNOWN"
TYPO_LIKENESS = 0.84  # difflib's ratio: one slip in a word of seven letters
_NAME = r"(?:[A-Z](?:\d(?![\d.]))?'*)"
_TOKEN = re.compile(
    rf"(?:\d+(?:\.\d+)?|\.\d+)(?:e-?\d+)?|{_NAME}+(?![a-z]{{2}})(?!(?<=\b[AI])[nfst]\b)"
    r"|[A-Za-z][a-z_]*|\S"
)
_CLASSES = (
    ("SHAPE", lexicon.SHAPES),
    ("ROLE", lexicon.ROLES),
    ("ADJECTIVE", lexicon.ADJECTIVES),
    ("RELATION", lexicon.RELATIONS),
    ("SIGN", lexicon.SIGNS),
    ("TRIG", ("sin", "cos", "tan")),
)
_NOUN_PHRASE = ("SHAPE", "SHAPES", "ROLE", "ROLES", "ADJECTIVE", "RELATION")


class Splitter:
    """`points` lets a name be typed in small letters; `variables` tells 5m from 5 metres."""

    def __init__(
        self, keywords: Collection[str], points: Collection[str], variables: Collection[str]
    ) -> None:
        self.keywords, self.points, self.variables = keywords, points, variables
        self.known = {*keywords, *lexicon.SYNONYMS, *lexicon.IDLE, *UNITS, *lexicon.COUNTS}
        self.known.update(word for _, words in _CLASSES for word in words)

    def sentences(self, text: str) -> Iterator[list[Word]]:
        """The words of each sentence that says anything."""
        text = re.sub(r"(?<=\d),(?=\d{3}\b)", "", text)
        if re.search(r"\b(FIND|ANGLE|TRIANGLE|CIRCLE|VALUE)\b", text) or not re.search(
            "[a-z]{2}", text
        ):
            text = re.sub(r"\b[A-Z]{2,}\b", self._unshout, text)
        text = re.sub(r"([∠⌢△⊙▱]|\b(?:arc|angle)\b)\s*\(\s*(\w+)\s*\)", r"\1 \2", text)
        text = re.sub(r"\b(in|ft|cm)\.(?= *(?:,|and\b|[a-z]{2}))", r"\1", text)
        for sentence in re.split(r"\.(?!\d)|[?!]", text):
            words = self._words(_TOKEN.findall(sentence))
            if any(kind or word not in (",", "to", "and", "if", ":") for kind, word in words):
                yield words

    def _unshout(self, found: re.Match[str]) -> str:
        word = found[0].lower()
        is_word = word in self.known or word.removesuffix("s") in self.known
        names_points = not self.points or set(found[0]) <= set(self.points)
        return word if is_word and not names_points and len(word) > 1 else found[0]

    def _words(self, pieces: list[str]) -> list[Word]:
        words: list[Word] = []
        for index, piece in enumerate(pieces):
            after_sign = index > 0 and pieces[index - 1] in "∠⌢△⊙▱"
            if after_sign and len(piece) > 1 and piece.isalpha():
                piece = piece.upper()
            words += self._classify(piece)
        return self._in_context(words)

    def _classify(self, piece: str) -> list[Word]:
        if piece[0].isdigit() or (piece[0] == "." and piece[1:]):
            return [("NUMBER", piece)]
        if re.fullmatch(f"{_NAME}+", piece):
            return [("NAME", piece)]
        if re.fullmatch("[a-zα-ορ-ω]", piece):
            return [("LETTER", piece)]
        word = piece.lower()
        for stem in (word, word.removesuffix("s"), word.removesuffix("es")):
            if stem in self.known:
                return self._known(stem, plural=stem != word)
        if len(word) > 1 and set(word.upper()) <= set(self.points):
            return [("NAME", word.upper())]
        if len(word) == 2 and set(word) <= set(self.variables):
            return [("LETTER", letter) for letter in word]
        alike = [
            known for known in self.known if known[0] == word[0] and abs(len(known) - len(word)) < 2
        ]
        if near := difflib.get_close_matches(word, sorted(alike), 1, TYPO_LIKENESS):
            return self._known(near[0], plural=False)
        return [(UNKNOWN, piece)]

    def _known(self, word: str, plural: bool) -> list[Word]:
        if word in lexicon.SYNONYMS:
            return self._classify(lexicon.SYNONYMS[word])
        if word in lexicon.IDLE:
            return [("IDLE", word)]
        if word in UNITS:
            return [("UNIT", UNITS[word])]
        if word in lexicon.COUNTS:
            return [("NUMBER", str(lexicon.COUNTS[word]))]
        kind = next((kind for kind, words in _CLASSES if word in words), "")
        return [(kind + "S" * (plural and kind in ("SHAPE", "ROLE")), word)]

    def _in_context(self, words: list[Word]) -> list[Word]:
        """Settle the words that have two uses: a, m, in, square and angle."""
        out: list[Word] = []
        rest = [word for word in words if word[0] != "IDLE"]
        while rest:
            kind, text = word = rest.pop(0)
            following = rest[0] if rest else ("", ",")
            after_amount = bool(out) and (out[-1][0] == "NUMBER" or out[-1][1] in ")π")
            ends_amount = following[1] in (",", "and", "^", "if", "more", "less", "find", "with")
            if text in ("a", "A") and self._is_article(text, out, rest):
                continue
            if after_amount and ends_amount and text in ("m", "in") and text not in self.variables:
                kind, text = word = ("UNIT", text)
            if text == "square" and following[0] == "UNIT":
                word = ("UNIT", rest.pop(0)[1] + "²")
            elif kind == "UNIT" and following[1] == "^":
                del rest[: 4 if rest[1:2] == [("", "(")] else 2]
                word = ("UNIT", text + "²")
            elif (
                kind == "SHAPE"
                and text in ("angle", "arc")
                and following[0] in ("NAME", "NUMBER", "LETTER")
            ):
                word = ("", "∠" if text == "angle" else "⌢")
            elif text in ("angle", "arc") and following[1] in "∠⌢":
                continue
            elif text == "m" and following[0] == "NAME" and "m" not in self.variables:
                continue  # mAB is the measure of AB
            elif kind == "SHAPE" and following == word:
                continue  # "triangle △ABC"
            elif text == "figure" and out and out[-1][0] == "SHAPE":
                continue
            out.append(word)
        return out

    @staticmethod
    def _is_article(text: str, before: list[Word], after: list[Word]) -> bool:
        if not after or (text == "A" and before):
            return False
        if after[0][0] == "RELATION":  # "a tangent", but "a parallel to b"
            return after[1:2] != [("", "to")] or after[0][1] == "tangent"
        return after[0][0] in _NOUN_PHRASE or after[0][1] in ("ratio", "scale_factor")
