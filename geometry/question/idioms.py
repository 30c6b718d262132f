"""The idioms of exam papers and of their translations, in plainer words. No given is lost."""

import re

from geometry.question.patterns import (
    AND,
    END,
    FOUR,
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
)

_COUNT = r"(?:two|three|four|five) "
_CIRCLE = rf"(?:the |a )?circle(?: {ONE})?"
_BLANK = r"(?:\( ?\)|_{2,})"
_IS = r"(?:is|are|(?:should|must|can|will|may) be|equals?|=)(?: (?:equal|about|approximately))?(?: to)?"
_SHAPE = r"(?:triangle|quadrilateral|parallelogram|rectangle|rhombus|square|trapezoid|[a-z]+agon)"
_CDL = {"Mul": "*", "Div": "/", "Add": "+", "Sub": "-"}
_THING = r"(?!arc|circle|tangent|chord|radius|diameter|sides|of |to |from )[a-z]{3,} "


def _between(found: re.Match[str]) -> str:
    one, other = set(names(found[1])), set(names(found[2]))
    return (
        "∠" + "".join([*one - other, *one & other, *other - one])
        if len(one | other) == 3
        else found[0]
    )


def _asked(found: re.Match[str]) -> str:
    return f". find {found[1]}. "


# Letters and signs that run together, and what only points at the picture.
_SPELLING = Phrases([
    (r"(?is)^.*?\bquestion: ?", ""),
    (r"(?i)^(?:question|problem|exercise) \d+[.:]? ", ""),
    (r"\b(?:(?:length|size|value) of )?(?:the )?(?:side|angle|length) (?:marked|labell?ed) (?=[a-zα-ω]\b)", ""),
    (r"\btheta\b", "θ"), (r"\balpha\b", "α"), (r"\bbeta\b", "β"),
    (r"丄", "⊥"), (r"//|\|\|", " ∥ "), (r"(?<=\d) \^\(?2\)?", ""),
    (r"(?<=\d)\.0(?!\d)", ""),
    (r"(?<=[A-Z]) '", "'"), (r"(?<![A-Za-z])([A-Z]'*) (?=[A-Z](?![A-Za-z]))", r"\1"),
    (r"(?<=[A-Z])_\(?(\d)\)?[_∼]?", r"\1"),
    (r"\b(if|then|and)(?=frac|[A-Z]{2}|sin|cos|tan[A-Z])", r"\1 "),
    (rf"\bfrac ({P}{P})({P}{P}){END}", r"\1/\2"),
    (r"\bfrac ?(\((?:[^()]|\([^()]*\))*\)) ?(\((?:[^()]|\([^()]*\))*\))", r"(\1/\2)"),
    (r"\bRt ?(?:△|triangle)", "right triangle "),
    (r"\b(triangle|circle|arc|angle|sin|cos|tan)(?=[A-Z]|angle)", r"\1 "),
    (r"(?<![A-Za-z])(Sin|Cos|Tan)(?=\()", lambda m: m[0].lower()),
    (r"LengthOfLine\((\w+)\)", r"\1"),
    (r"MeasureOfAngle\((\w+)\)", r"∠\1"),
    (r"(Diameter|Radius)OfCircle\((\w)\)", lambda m: f"{m[1].lower()} of circle {m[2]}"),
    (r"\b(Mul|Div|Add|Sub)\(([^(),=]+),([^(),=]+)\)", lambda m: f"(({m[2]}){_CDL[m[1]]}({m[3]}))"),
    (r"△ ?", " triangle "), (r"⊙ ?", " circle "), (r"▱ ?", " parallelogram "),
    (r"⌢ ?\(([A-Z]+)\)|[⌢⁀] ?", r" arc \1"),
    (r"\b(?:m )?angle (?=[A-Z\dα-ω])(?![a-z])", "∠"), (r"∠ ", "∠"),
    (rf"\bS ?_?\( ?({_SHAPE}|sector) ?({RING}) ?\)", r"area of \1 \2"),
    (rf"\bS ?[_∼]? ?({_SHAPE}|sector) ?({RING})∼?", r"area of \1 \2"),
    (r"\bS ?[_∼]?\(?shad\w+\)?∼?", "area of shaded region"),
    (r"(?i)\b(?:as )?(?:is |are )?shown in (?:the )?(?:following |right |above )?"
     r"(?:figure|diagram|picture)(?: \(?\d\)?(?=[,:]))?(?: (?:below|above|on the right))?", ","),
    (r"(?i)\b(?:it is |we )?known?(?: that)?\b:?|\bgiven that\b|\bat this time\b|\bin which\b", ","),
    (r"(?i)\b(?:respectively|exactly|just|successively|in turn|sequentially|all|also|only|moving|"
     r"arbitrary|again)\b(?! (?:if|the angles))", ""),
    (rf"(?i:\b(?:and )?(?:connect|join)(?:s|ing|ed)?(?: to)?) {LINES}(?= ?[,.;]| if| and [a-z]|$)", ","),
    (r"\((?:the )?(?:results?|answer) (?:remains?|keeps?|retains?)[^()]*\)?", ""),
    (r"\([^()\d=]*(?:not coincid|does not|do not|correspond)[^()=]*\)", ""),
    (r" ?[,;](?: ?[,;])*", ","), (r"\. ?,|, ?\.", "."), (r"^[ ,.:]+", ""), (r",(?=\S)(?!\d{3}\b)", ", "),
])  # fmt: skip

_WORDS = Phrases([
    (r"(?<=[.,] )[A-Z](?=[a-z]{2}|[fn] )|^[A-Z](?=[a-z]{2}|[fn] )", lambda m: m[0].lower()),
    (rf"(?<![A-Z], )(?<!and )(?:point )?({ONE}) (?:is|lies) on (?:the )?line ({TWO})", r"\2 meets \2 at \1"),
    (rf"\b(?:the )?(?:{_COUNT})?(?:points?|vertex|vertices|cent(?:er|re)(?= {ONE} (?:to|of|is|lies))) (?={ONE})", ""),
    (rf"\b(?:the )?(?:{_COUNT})?(?:straight )?(?:line segment|segment|line|ray)s? (?={TWO})", ""),
    (rf"\b(?:the )?(?:{_COUNT})?(?:edge|side|waist|leg)s? (?={TWO})", ""),
    (rf"(?:the )?({TWO}) (?:edge|side)\b", r"\1"),
    (r"(?<!is a )\bstraight line", "line"), (r"\bedge length", "side"), (r"\bdiamond\b", "rhombus"),
    (r"\bacute(?:[- ]angled)? (?=triangle)|\bobtuse (?=triangle)", ""),
    (r"\b(?:the )?(?:semicircle|semi-circle) (?=[A-Z]\b)", "circle "),
    (r"\b(?:paper|piece of paper|sheet|paper sheet) (?=[A-Z]{3})", ""),
    (r"\brectangular (?=[A-Z]{3})", "rectangle "), (r"\btriangular (?=[A-Z]{3})", "triangle "),
    (r"\b(?:angular|angle) bisect", "bisect"), (r"\bvertical(?= bisector)", "perpendicular"),
    (r"\b(?:inferior|small) arc", "minor arc"), (r"\b(?:superior|excellent) arc", "major arc"),
    (r"\b(?:median line|midline|middle line|center ?line)\b", "median"),
    (r"\btangent line", "tangent"),
    (rf"\bmirror ((?:congruent|similar) to (?:\w+ )?{P})((?:{P})+)", lambda m: m[1] + "".join(names(m[2])[::-1])),
    (r"\b(?:the )?angle of (?=∠)", ""),
    (rf"({POINTS}) of ((?:the )?{_SHAPE} {RING})", r"in \2, \1"),
    (rf"({_SHAPE} {RING}) ?'s (?={TWO})", r"in \1, "),
    (r"\b(?:degree|magnitude)s? (?:measure )?of\b", "measure of"),
    (r"\b(?:central|circumferen\w+|inscribed|circle|exterior|outer|external) (?:angle )?(?=∠)", ""),
    (r"\bangle (?:of|at) (?:the )?(?:circumference|cent(?:er|re)|circle) (?=∠)", ""),
    (r"\b(sine|cosine|tangent) value of\b", r"\1 of"), (r"\btangent of (?=∠)", "tan "),
    (r"\band it (?=[a-z]+s\b)", "and "), (r"\bintersected\b|\bintersecting\b|\bcuts?\b", "intersects"),
    (r"\bintersects? with\b", "intersects"), (r"\bbisect(?:ing|ed)\b(?! by)", "bisects"),
    (r"\b(?:the )?(?:reverse )?(?:extended line|extension line|extension)s? of (?=[A-Z]{2})", ""),
    (rf"({TWO})'s exten(?:ded|sion)(?: line)?", r"\1"),
    (rf"\b(?:the )?(?:length|height|width|depth|distance) (?:of )?(?:the )?(?:{_THING}){{1,3}}(?={TWO})", ""),
    (rf"\b(?:the )?(?:length|height|width|depth|distance) (?={TWO}(?: of (?:the )?(?:{_THING})*[a-z]+)? ?(?:is|=))", ""),
    (rf"\bthe distance between (?:the )?(?:two )?({P}) and ({P})(?: two)?(?: points| places)?", r"\1\2"),
    (r" minus ", " subtract "),
    (rf"({TWO}) (?:perpendicular(?:ly)?|vertically) bisects ({TWO})|({TWO}) bisects ({TWO}) "
     r"(?:perpendicularly|vertically)", r"\1\3 is perpendicular_bisector of \2\4"),
    (r"(?<=[A-Z'a-z]) (parallel|perpendicular|similar|congruent) (?=[A-Z]{2}|[a-z]\b(?! (?!parallel|and)[a-z]{3})|triangle [A-Z])",
     lambda m: {"pa": " ∥ ", "pe": " ⊥ ", "si": " ∼ ", "co": " ≅ "}[m[1][:2]]
     if not re.search(r"\b(?:is|are|the|of|a|and|in)$", m.string[: m.start()]) or re.search(r"(?:line|^|,|if) ?a$", m.string[: m.start()]) else m[0]),
])  # fmt: skip

_GOALS = Phrases([
    (r"(∠\w+) [Tt]he (?:degree|size|measure)", r"\1"),
    (rf"(?:\bthen\b|\bso\b(?! that)|^|(?<=[.,] ))((?:(?!\bthen\b|\bso\b)[^.,]|\.\d)+?) ?(?:{_IS})? ?(?:{_BLANK}|(?<=[a-z=])$(?<=is)|$(?<==))"
     r"(?: ?(?:°|degrees?|[cd]?m(?:\^\(?2\)?)?|meters?)\b)?°?[.?]?$", _asked),
    (r"\bfind (.*) (?:is|=)\. $", r"find \1."),
])  # fmt: skip

_CIRCLES = Phrases([
    (rf"({_CIRCLE}) with ({TWO}) as (?:the |its |a )?(diameter|radius)(.*?)(?=[,.]|$)",
     r"\1 \4. \2 is \3 of \1"),
    (rf"(?:take|taking|use|using|with) ({TWO}) as (?:the |a )?diameter,? (?:to )?(?:make|draw) ({_CIRCLE})",
     r". \1 is diameter of \2. \2"),
    (rf"({_CIRCLE}) is (?:the |a )?circum(?:scribed )?circle of ((?:the )?(?:\w+ ){{0,2}}{RING})",
     r"\2 is inscribed in \1"),
    (rf"({_CIRCLE}) is (?:the |an )?(?:inscribed circle|incircle) of ", r"\1 is inscribed in "),
    (rf"is (?:the |an? )?inscribed ((?:\w+ )?{_SHAPE}) of", r"is a \1 and is inscribed in"),
    (rf"(?:the )?(?:circle )?inscribed ({_SHAPE} {RING})(?: of ({_CIRCLE}))?",
     lambda m: f"{m[1]}. {m[1]} is inscribed in {m[2] or 'the circle'}. {m[1]}"),
    (r"cent(?:er|re) of the inscribed circle|inner cent(?:er|re)|\bheart\b", "incenter"),
    (r"cent(?:er|re) of the circumscribed circle|outer cent(?:er|re)", "circumcenter"),
    (r"cent(?:er|re) of gravity", "centroid"),
    (rf"\b(?:is|are|be) (?:the |an? |any )*(?:{_COUNT})?points? (?=on\b)", "is "),
    (rf"\bthere (?:is|are) (?:an? )?({POINTS}) (?=on\b)", r"\1 is "),
    (rf"\bis on (?:the )?(?:major |minor )?(?:arc (?:{RING}|{TWO})|semicircle|circumference)(?: of ({_CIRCLE}))?",
     lambda m: f"is on {m[1] or 'the circle'}"),
    (rf"({POINTS}) (?:is|are) (?:an? |the )?(?:points? )?(?:outside|inside|within|in) (?:of )?(?:the )?"
     rf"(?:circle(?: {ONE})?|{_SHAPE}(?: {RING})?|∠\w+)", ""),
    (rf"\b(?:an? )?(?:point )?({ONE}) outside {_CIRCLE}", r"\1"),
    (rf"(?:the )?radius of ({_CIRCLE}) (?={TWO})", "radius "),
    (rf"(?:the )?(radius|diameter|chord) ({TWO}) of ({_CIRCLE})", r"\1 \2"),
    (r"(?:the )?length of (?:the )?(radius|diameter|chord|diagonal|tangent|hypotenuse) (?=[A-Z]{2})", r"\1 "),
    (rf"(?:the )?tangent to ({_CIRCLE}) is ({TWO})", r"\2 is tangent to \1"),
    (r"\b(is|are) (?:the |a )?(?:two )?tangents? (?:of|to)\b", r"\1 tangent to"),
    (rf"({TWO}) and ({_CIRCLE}) (?:is |are )?tangent (?:to|at) (?={ONE})", r"\1 is tangent to \2 at "),
    (rf"({LINES}) (?:tangents?|touch(?:es)?) (?:to )?(?=(?:the )?circle)", r"\1 is tangent to "),
    (rf",? (?:and )?(?:the )?(?:tangent points?|points? of (?:tangency|contact)) (?:is|are) ({POINTS})",
     r". \1 is on the circle"),
    (rf"({POINTS}) (?:is|are) (?:the )?(?:tangent points?|points? of (?:tangency|contact))", r"\1 is on the circle"),
    (rf"({TWO}) (?:passes through|passes|crosses|goes through) (?:the )?cent(?:er|re)(?: ({ONE}))?(?: of the circle)?(?: ({ONE}))?",
     lambda m: f"{m[1]} meets {m[1]} at {m[2] or m[3] or 'O'}"),
    (rf"({ONE}) bisects (?=arc |{TWO})", r"\1 is midpoint of "),
    (rf"(?:the )?(?:distance from (?:the )?cent(?:er|re)(?: of the circle)?(?: ({ONE}))?) to (?:the )?(?:chord )?",
     lambda m: f"distance from {m[1] or 'O'} to "),
])  # fmt: skip

_PARTS = Phrases([
    (rf"\b((?:on|of) (?:{TWO}, )*?{TWO}), ({TWO})(?=[.]|, (?!(?:and )?{TWO}[,.]))", r"\1 and \2"),
    (rf"({ONE}{AND}{ONE}) is (?:the )?midpoint (?=of {TWO}{AND}{TWO})", r"\1 are the midpoints "),
    (rf"(⊥ {TWO}),? (?:and )?(?:the )?(?:foot|vertical foot)(?: of (?:the )?perpendicular)? is ({ONE})", r"\1 at \2"),
    (rf",? (?:and )?(?:the )?(?:foot|feet|vertical f\w+)(?: of (?:the )?perpendiculars?)? (?:is|are) {POINTS}(?! ?[=⊥∥])", ""),
    (rf",? (?:and )?{POINTS} (?:is|are) the (?:foot|feet)(?: of (?:the )?perpendiculars?)?(?=[,.])", ""),
    (rf"({TWO}) ?⊥ ?({TWO}) (?:at|in|to) ({ONE})", r"\1 is perpendicular to \2 at \3"),
    (rf"({TWO}) and ({TWO}) are opposite sides of (?:the )?", "in "),
    (rf"({TWO}) and ({TWO}) are the legs of (?:the )?((?:isosceles )?right triangle {THREE})", r"\1 ⊥ \2. in \3"),
    (rf"({TWO}) and ({TWO}) are the legs of (?:the )?isosceles triangle {THREE}", r"\1 = \2"),
    (rf"(∠{THREE}) is the right angle of (?:the )?", r"\1 = 90. in "),
    (r"(∠\w+) and (∠\w+) are the base angles of (?:the )?", r"\1 = \2. in "),
    (rf"({TWO}) is the (?:height|altitude) (?:on|to|of) (?:the )?(?:hypotenuse |base )?({TWO})"
     rf"(?: of (?:the )?(?:\w+ ){{1,2}}{RING})?", r"\1 ⊥ \2"),
    (rf"({P})({P}) is the median (?:on|to|of) (?:the )?(?:hypotenuse |base )?({TWO})(?: of triangle {THREE})?",
     r"\2 is midpoint of \3"),
    (rf"(?:the )?hypotenuse (?={TWO}(?! of| is))", ""),
    (rf"(?:the )?ratio of similar (\w+?)s? ({RING}) and (?:\w+ )?({RING})", r"\1 \2 ∼ \1 \3. scale_factor from \1 \2 to \1 \3"),
    (r"(?:the )?(?:similarity ratio|(?:ratio|scale factor) of similarity)", "scale_factor"),
    (rf"(?:the )?(?:acute )?angle between (?:the )?(?:\w+ )?({TWO}) and (?:the )?(?:\w+ )?({TWO})", _between),
    (rf"({RING}),? (?:with|whose) (?:an? )?sides?(?: length)?(?: of| is)? ({NUMBER})", r"\1, side of \1 is \2"),
    (rf"\bfind (?:so )?({TWO}) of (?:the |two )?(?:{_THING})*[a-z]+(?=\.)", r"find \1"),
    (rf"(?:the )?difference (?:between|of) (.+?) and (?={TWO}|∠|the )", r"\1 subtract "),
    (r"\b(?:larger|bigger|more|longer|greater) than", "more than"),
    (rf"({POINTS}) (?:is|are|lie) (?:on|in) (?:a|one|the same) line", r"\1 are collinear"),
    (rf"\bextend(?:s|ing|ed)? ({TWO}) to ({ONE})", r". \1 meets \1 at \2"),
    (rf"(?:connect |join )?({TWO}) and extend(?: it)?(?:,? (?:and|to))? intersects?", r". \1 intersects"),
    (rf"\bextend(?:s|ing)? ({TWO}(?:{AND}{TWO})?),? (?:and |to )?intersects?", r". \1 intersects"),
    (rf"\b(?:connect|join)(?:s|ing)? (?={TWO})", ". "),
    (rf"\b(?:take|pick|choose) (?:an? |any )?(?:point )?({ONE}) on ({TWO})|\bon ({TWO}),? take (?:an? )?({ONE})",
     r". \1\4 is on \2\3"),
    (rf"\b(?:(?:pass|cross)(?:ing|es)?(?: through)?|through|from) {ONE},? (?:to )?(?:draw|make|construct|is|as) "
     rf"(?:the |a )?(?:chord )?(?={TWO} ?(?:[⊥∥]|is p))", ". "),
    (rf"\b(?:draw|make) (?={TWO} ?(?:[⊥∥=]|is p))", ". "),
    (rf"({TWO} ?[⊥∥] ?{TWO}) (?:passing )?(?:through|passing) {ONE}", r"\1"),
    (rf"({TWO}) (?:passes|goes) through ({ONE})", r"\1 meets \1 at \2"),
    (rf"({TWO}) (bisects ∠\w+),? and (?={TWO} at)", r"\1 \2. \1 intersects "),
    (rf"(?<![A-Z], )(?<!and )({TWO}) ((?:is|meets|intersects) (?:(?!{TWO} ?[=⊥∥]| is )[^.,])+?),? and (?=intersects?\b)", r"\1 \2. \1 "),
    (rf"({TWO}) ?([⊥∥]) ?({TWO}),? (?:and |to )?(?=intersects?\b|meets\b)", r"\1 \2 \3. \1 "),
    (rf"({TWO}) (bisects ∠\w+|is (?:the )?bisector of ∠\w+),? (?:and |to )?(?=intersects?\b)", r"\1 \2. \1 "),
    (rf"(?:the )?diagonals? ({TWO}){AND}({TWO})(?: of (?:the )?((?:\w+ )?{FOUR}))?",
     lambda m: f"in {m[3]}, " * bool(m[3]) + f"{m[1]} and {m[2]}"),
    (r"\b(?:so that|such that|to make|making|satisfying)\b", ", if"),
])  # fmt: skip


def plainer(text: str) -> str:
    """
    >>> plainer("As shown in the figure, AB parallel CD, then the degree of angle D is ()")
    'AB ∥ CD, . find the measure of ∠D.'
    """
    return _PARTS(_CIRCLES(_GOALS(_WORDS(_SPELLING(text)))))
