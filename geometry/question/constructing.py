"""Sentences that construct or move something, as the plain facts that they come to."""

import re

from geometry.question.patterns import (
    AND,
    LINES,
    NUMBER,
    ONE,
    POINTS,
    RING,
    THREE,
    TWO,
    P,
    Phrases,
    names,
    respectively,
)

TURN = "θ"  # stands for the angle of a rotation
_CIRCLE = rf"(?:the )?circle(?: {ONE})?"
_ON = rf"(?:the )?(?:chord |diagonal |diameter )?({TWO}|{_CIRCLE})"
_MEETS = r"(?:meets?|intersects?|cross(?:es)?)"
_IS = rf"({ONE}) (?:is|be) the"
_ANGLE = rf"∠(?:{THREE}|{ONE})"
_TOUCHING = rf"(?:(?:to|of) {_CIRCLE} )?"
_THROUGH = r"(?:(?:passing |crossing |drawn )?(?:through|passing|at|from))"
_CUTS = rf"{_MEETS} ({LINES}|{_CIRCLE}) (?:at|in) ({POINTS})(?! ?[=⊥∥])"
_MORE = rf"(?:,? and|,)? (?:{_MEETS} )?({TWO}) at ({ONE})"
_WORDS = r"(?:[^.=∠](?!then|if|find))*?"


def _lines(text: str) -> list[str]:
    return [text] if "circle" in text else re.findall(TWO, text)


def _feet(found: re.Match[str]) -> str:
    feet, tops = names(found[1]), names(found[2])
    if not found[3]:
        return ". ".join(f"{top}{foot} is an altitude" for foot, top in respectively(feet, tops))
    triples = respectively(feet, tops, _lines(found[3]))
    return ". ".join(f"{t}{f} ⊥ {side}. {t}{f} meets {side} at {f}" for f, t, side in triples)


def _mirrored(point: str, image: str, mirror: str) -> str:
    equal = (f"{end}{point} = {end}{image}" for end in names(mirror) if end not in (point, image))
    return ". ".join([f"{point}{image} ⊥ {mirror}", *equal])


def _bisectors(found: re.Match[str]) -> str:
    angles, ends = re.findall(_ANGLE, found[1]), names(found[3])
    said = []
    for angle, end, *others in respectively(angles, ends, *[_lines(found[2])] if found[2] else []):
        line = names(angle)[len(names(angle)) // 2] + end
        said += [f"{line} bisects {angle}", *(f"{line} meets {other} at {end}" for other in others)]
    return ". " + ". ".join(said)


def _halving(found: re.Match[str]) -> str:
    """The points at which a perpendicular bisector meets other lines."""
    pairs = respectively(_lines(found[3]), names(found[4])) + [found.groups()[4:6]] * bool(found[5])
    a, b = names(found[1] or found[2])
    said = (f"{point}{a} = {point}{b}. {line} meets {line} at {point}" for line, point in pairs)
    square = f". {pairs[0][1]}{pairs[1][1]} ⊥ {a}{b}" if pairs[1:] else ""
    return ". " + ". ".join(said) + square


def _crossings(found: re.Match[str]) -> str:
    """Of several lines before the verb, only the last is its subject, unless each has a point."""
    subjects, points = _lines(found[1]), names(found[3])
    before = found.string[: found.start()].rstrip()
    alone = len(subjects) != len(points) or not re.search(r"(?:^|[.,]|if)$", before)
    kept = found[1].removesuffix(subjects[-1]) if alone else ""
    triples = respectively(subjects[-1:] if alone else subjects, _lines(found[2]), points)
    triples += [(subjects[-1], found[4], found[5])] * bool(found[4])
    return kept + ". ".join(f"{a} meets {b} at {point}" for a, b, point in triples)


def _outer_bisectors(found: re.Match[str]) -> str:
    """A point of one sees the angle's sides at supplementary angles."""
    said = []
    for angle in re.findall(rf"∠({THREE})", found[1]):
        a, vertex, b = names(angle)
        said.append(f"∠{a}{vertex}{found[2]} + ∠{b}{vertex}{found[2]} = 180")
    return ". " + ". ".join(said)


def _rotation(found: re.Match[str]) -> str:
    """The images correspond as they are written."""
    before, after = names(found["before"]), names(found["after"])
    centre = re.search(rf"(?:around|about) (?:the |its )?(?:[a-z]+ )*({ONE})", found[0])
    amount = re.findall(rf"(?<![A-Z\d]){NUMBER}|[α-ω]", found[0])
    if not centre or len(before) != len(after) or amount[1:]:
        return found[0]
    hub, said = centre[1], [f"{''.join(before)} ≅ {''.join(after)}"]
    if hub in before and hub in after:  # writers often list the centre out of turn
        before, after = ([hub, *(n for n in ring if n != hub)] for ring in (before, after))
        said = [f"{''.join(before)} ≅ {''.join(after)}"] if len(before) == 3 else said
    for old, new in zip(before, after, strict=True):
        said += [f"{hub}{old} = {hub}{new}", f"∠{old}{hub}{new} = {TURN}"] * (old != hub)
    return ". " + ". ".join(said + [f"{TURN} = {size}" for size in amount]) + "."


def _slide(found: re.Match[str]) -> str:
    pairs = list(zip(names(found["before"]), names(found["after"]), strict=False))
    paths, amount = (
        ["".join(pair) for pair in pairs],
        re.findall(rf"(?<![A-Z\d]){NUMBER}", found[0]),
    )
    said = [f"{found['before']} ≅ {found['after']}", " = ".join(paths + amount)]
    return ". " + ". ".join(said + [f"{paths[0]} ∥ {path}" for path in paths[1:]]) + "."


def _fold(found: re.Match[str]) -> str:
    """A fold with its images: "A falls on E", or else a letter with a prime."""
    text, crease = found.string, found[1]
    falls = r"(?:falls?|lands?|is|are) (?:on|at|in) (?:the positions? (?:of )?)?|coincides? with "
    pairs = [
        pair
        for olds, news in re.findall(rf"({POINTS}) (?:{falls})({POINTS})", found[2])
        for pair in respectively(names(olds), names(news))
    ]
    pairs += [(image[0], image) for image in sorted(set(re.findall(r"[A-Z]'(?!')", text)))]
    shapes = re.findall(rf"triangle ({THREE})", found[0])
    if len(shapes) == 2:
        ends = [set(names(shape)) - set(names(crease)) for shape in shapes]
        pairs += [(min(ends[0]), min(ends[1]))] if len(ends[0]) == len(ends[1]) == 1 else []
    if not pairs or re.search(r"(?<![A-Z])\d", found[0]):
        return found[0]
    named = re.findall(rf"((?:[a-z]+ ){RING})", found[0])[:1]
    said = [
        *(f"in {shape}" for shape in named),
        *(_mirrored(a, b, crease) for a, b in dict.fromkeys(pairs)),
    ]
    return ". " + ". ".join(said) + "."


_MOVED = rf"(?:[a-z]+ ){{0,3}}(?P<before>{RING})"
_RESULT = rf"(?:obtain|get|reach|form|to|with)(?: the| a)?(?: position of)?(?: the)? (?:[a-z]+ ){{0,2}}(?P<after>{RING})"
_REST = rf"((?:{_WORDS},)*?{_WORDS})(?=\.|,? (?:if|then|find)\b|, (?:and )?(?:∠|{TWO} ?=)|$)"

spelled = Phrases([
    (r"\b(?:lie|are|is) on (?:a|one|the same|a common) circle\b(?! [A-Z])", "are concyclic"),
    (rf"({POINTS}) (?:is|are|be) the f(?:oo|ee)t of the (?:perpendicular|altitude)s? from ({POINTS})"
     rf"(?: (?:on ?)?to ({LINES})(?=[.,]|$| and))?", _feet),
    (rf"{_IS} reflection of ({ONE}) (?:in|over|across|about) ({TWO})", lambda m: _mirrored(m[2], m[1], m[3])),
    (rf"{_IS} reflection of ({ONE}) (?:in|over|across|about|through) ({ONE})", r"\3 is the midpoint of \2\1"),
    (rf"{_IS} (?:point of |second )?intersection(?: point)? of ({TWO}) (?:and|with) {_ON}", r"\2 meets \3 at \1"),
    (rf"(?:the )?intersection(?: point)? of ({TWO}) (?:and|with) {_ON} is ({ONE})", r"\1 meets \2 at \3"),
    (rf"(?:the )?perpendicular[ _]bisectors? (?:{TWO} )?of (?:the )?(?:diagonal |chord )?({TWO})() (?:{TWO} )?{_CUTS}(?:{_MORE})?", _halving),
    (rf"(?:the )?(?:(?:external|exterior) bisectors? of|bisectors? of the ex\w+ angles? of) "
     rf"(∠{THREE}(?:{AND}∠{THREE})?) {_MEETS} at ({ONE})", _outer_bisectors),
    (rf"(?:the )?(?:internal )?bisector (?:of ({_ANGLE}) ({TWO})|({TWO}) of ({_ANGLE})) (?={_MEETS})",
     r". \2\3 bisects \1\4. \2\3 "),
    (rf"(?:the )?(?:internal )?bisectors? of ({_ANGLE}(?:{AND}(?:the bisector of )?{_ANGLE})*) (?:{LINES} )?{_MEETS} "
     rf"(?:({LINES}|{_CIRCLE}) )?at ({POINTS})(?! ?[=⊥∥])", _bisectors),
    (rf"(?:the|a) line through ({ONE}),? (?:and )?(parallel|perpendicular) to ({TWO}),? {_MEETS} {_ON} at ({ONE})",
     r"\1\5 is \2 to \3. \1\5 meets \4 at \5"),
    (rf"(?:{_THROUGH}|crossing|pass) ({ONE}),? (?:to )?(?:draw|make|is|as) (?:the |a )?tangent ({TWO} )?(?:of|to) {_CIRCLE}",
     r"the tangent \2at \1"),
    (rf"(?:the |a )?tangent ({TWO}) {_TOUCHING}(?:{_THROUGH} ({ONE}) ?)?{_TOUCHING},? ?(?:and |to )?(?={_MEETS})",
     r". \1 is tangent to the circle. \1 "),
    (rf"(?:the )?tangents {_TOUCHING}{_THROUGH} ({ONE}) and ({ONE}) {_TOUCHING}{_MEETS} at ({ONE})",
     r"\3\1 is tangent to the circle at \1. \3\2 is tangent to the circle at \2"),
    (rf"(?:the |a )?tangent {_TOUCHING}{_THROUGH} ({ONE}),? {_TOUCHING}(?:and |to )?{_MEETS} ({TWO}) at ({ONE})",
     r". \3\1 is tangent to the circle at \1. \3\1 meets \2 at \3"),
    (rf"(?:the )?diagonals of (?:the |a )?((?:\w+ ){{0,2}})({P})({P})({P})({P}) (?=are|bisect)",
     r"in \1\2\3\4\5, \2\4 and \3\5 "),
    (rf"({TWO}) {_MEETS} ({_CIRCLE}) at ({ONE}){AND}({ONE})(?! ?[=⊥∥]| is| are)", r"\1 meets \2 at \3. \1 meets \2 at \4"),
    (rf"({LINES}) {_CUTS}(?:{_MORE})?", _crossings),
    (rf"(?:rotat(?:e|ing) (?:the )?|(?<![a-z]))(?=[^.]*?rotat|(?<=rotate )|(?<=rotating )|(?<=rotate the )){_MOVED}{_WORDS}{_RESULT}",
     lambda m: _rotation(m) if "rotat" in m[0] else m[0]),
    (r"(?:the )?(?:rotation angle|angle of rotation)", TURN),
    (rf"(?:translat(?:e|ing) (?:the )?{_MOVED}|(?:[a-z]+ )(?P<moved>{RING}) is translated){_WORDS}{_RESULT}",
     lambda m: _slide(m) if m["before"] else _slide(re.match(rf"[a-z ]*(?P<before>{RING}).*?(?P<after>{RING})$", m[0]) or m)),
    (rf"(?:(?:the |a )?(?:[a-z]+ ){{1,2}}{RING} is )?(?:fold|flip)(?:ed|ing)?\b{_WORDS}\balong (?:the )?(?:diagonal |crease )?({TWO}){_REST}", _fold),
])  # fmt: skip
