"""What each rule of the grammar means. A phrase becomes terms; a clause adds literals."""

import re
from collections.abc import Callable, Collection, Sequence
from functools import reduce
from itertools import pairwise

from lark import Token, v_args

from geometry.measures import MEASURES
from geometry.predicates import PREDICATES
from geometry.question import lexicon
from geometry.vocabulary import (
    ANY,
    FIGURES,
    POLYGONS,
    QUALITIES,
    core,
    is_wildcard,
    letters,
)
from geometry.wording import words
from mwp_core.errors import InputError
from mwp_core.expression import Expr, call, number, symbol
from mwp_core.parsing import Arithmetic

Terms = list[Expr]
Phrase = Expr | Terms
Predicate = Callable[[Terms], None]

_BY_COUNT = {1: "Point", 2: "Line", 3: "Triangle", 4: "Quadrilateral"}
_OF_CIRCLES = ("Radius", "Diameter", "Chord", "Circumference", "Center", "Secant")
_OF_ANYTHING = ("Area", "Perimeter", "Height", "Base", "Length", "Measure")
_OF_TRIANGLES: tuple[str, ...] = (
    "Hypotenuse",
    "Centroid",
    "Incenter",
    "Circumcenter",
    "Orthocenter",
    "Altitude",
)
_OF_TRIANGLES += ("Inradius", "Circumradius", "VertexAngle")


def _terms(phrase: Phrase) -> Terms:
    return phrase if isinstance(phrase, list) else [phrase]


def _one(phrase: Phrase) -> Expr:
    if len(_terms(phrase)) != 1:
        raise InputError("it has several things where one is needed")
    return _terms(phrase)[0]


def _size(term: Expr) -> Expr:
    """A line, angle or arc where a number is wanted stands for its size."""
    if term.op.endswith("Of"):
        return term
    if core(term).op in ("Line", "Angle", "Arc"):
        return call("LengthOf" if term.op == "Line" else "MeasureOf", term)
    if core(term).op in FIGURES:
        raise InputError(f"{words(term)} is not a quantity")
    return Expr(term.op, tuple(map(_size, term.args))) if term.args else term


def _paired(first: Terms, second: Terms) -> list[tuple[Expr, Expr]]:
    """Respectively, or one with each."""
    if len(first) == len(second):
        return list(zip(first, second, strict=True))
    if len(set(first)) > 1 and len(set(second)) > 1:
        raise InputError("its two lists differ in length")
    return [(a, b) for a in dict.fromkeys(first) for b in dict.fromkeys(second)]


def _lying_on(pair: tuple[Expr, Expr]) -> Expr:
    point, figure = pair
    if point.op != "Point" or figure.op not in ("Line", "Circle"):
        raise InputError(f"{words(point)} cannot lie on {words(figure)}")
    return call(f"PointLiesOn{figure.op}", *point.args, figure)


@v_args(inline=True)
class Meaning(Arithmetic):
    """Gathers a question's literals, sentence by sentence."""

    def __init__(self, points: Collection[str], variables: Collection[str]) -> None:
        super().__init__()
        self.points, self.variables = points, variables
        self.literals: list[Expr] = []
        self._mentioned: Terms = []  # figures, for "the radius" and "its area" to belong to
        self._subject: Terms = []
        self.presumed: Terms = []  # the literals that a noun phrase states: “rhombus ABCD”

    # Clauses

    def request(self, things: Terms) -> None:
        self.literals += [call("Find", _size(self._letter(thing))) for thing in things]

    def equation(self, *items: Phrase | Token) -> None:
        sides = [_one(item) for item in items if not isinstance(item, Token)]
        signs = [lexicon.SIGNS[item] for item in items if isinstance(item, Token)]
        for sign, (left, right) in zip(signs, pairwise(sides), strict=True):
            self._relate(sign, left, right)

    def statement(self, things: Terms, predicate: Predicate) -> None:
        self._subject = things
        predicate(things)

    def continuation(self, predicate: Predicate) -> None:
        if not self._subject:
            raise InputError("it does not say what it is about")
        predicate(self._subject)

    def mention(self, phrase: Phrase | Token) -> None:
        """A phrase with no verb must bring in a figure or state something, or it would be lost."""
        self._subject = _terms(self.name(phrase) if isinstance(phrase, Token) else phrase)
        stated = {arg for literal in self.literals if literal.op != "Find" for arg in literal.args}
        for term in self._subject:
            if (
                core(term).op not in (*POLYGONS, "Circle", "Semicircle", "Sector")
                and term not in stated
            ):
                raise InputError(f"nothing is said about {words(term)}")

    def setting(self, phrase: Phrase | Token) -> None:
        terms = _terms(self.name(phrase) if isinstance(phrase, Token) else phrase)
        if any(term.op != "Point" for term in terms):  # "In O" and "at vertex C" say nothing
            subject = self._subject
            self.mention(phrase)
            self._subject = subject

    def _relate(self, head: str, left: Expr, right: Expr) -> None:
        if head == "Equals":
            if left.op == "Point" and right.op == "InUnit" and right.args[2].value == 2:
                left = call("AreaOf", self._owner("Area"))
            left, right = _size(self._letter(left)), _size(self._letter(right))
        elif head == "Tangent" and left.op == "Circle" != right.op:
            left, right = self._as_line(right), left
        elif head in ("Parallel", "Perpendicular", "Tangent", "Bisects"):
            left, right = self._as_line(left), self._as_line(right)
        self.literals.append(call(head, left, right))

    def _as_line(self, term: Expr) -> Expr:
        return call("Line", term) if term.op == "symbol" else term

    def _letter(self, term: Expr) -> Expr:
        """A capital used as a number: a variable typed large, or A for area and P for perimeter."""
        if term.op != "Point":
            return term
        letter = letters(term)[0]
        if letter in self.points:
            return call("Angle", letter)
        if letter.lower() in self.variables or letter in "XYZ":
            return symbol(letter.lower())
        if letter in "AP":
            return call("AreaOf" if letter == "A" else "PerimeterOf", self._owner("Area"))
        return call("Angle", letter)

    # Predicates

    def identity(self, things: Terms) -> Predicate:
        def apply(subjects: Terms) -> None:
            for index, fact in enumerate(self.literals):  # "… are similar triangles"
                if len(subjects) == 2 and list(fact.args) == things and is_wildcard(things[0]):
                    self.literals[index] = call(fact.op, *subjects)
            for subject, thing in _paired(subjects, things):
                self._identify(subject, thing)

        return apply

    def _identify(self, subject: Expr, thing: Expr) -> None:
        if self._give_role(subject, thing) or self._give_role(thing, subject):
            return
        kind = core(thing)  # "ABCD is a rhombus", "∠A is a right angle"
        polygons = kind.op in POLYGONS and core(subject).op in POLYGONS
        if not polygons and (not is_wildcard(thing) or kind.op not in FIGURES):
            self._relate("Equals", subject, thing)
            return
        named = (
            core(subject) if kind.op in ("Shape", "Polygon") else Expr(kind.op, core(subject).args)
        )
        self.literals = [fact for fact in self.literals if fact != thing or not is_wildcard(fact)]
        self._introduce(thing.rewrite(lambda node: named if node == kind else node))

    def _give_role(self, subject: Expr, role: Expr) -> bool:
        """State that a point or line is a midpoint, a median and so on. False if it is no role."""
        subject = self._as_line(subject) if role.op == "PerpendicularBisectorOf" else subject
        if subject.op not in ("Point", "Line") or not role.op.endswith("Of"):
            return False
        head = {"BisectorOf": "Bisects", "AngleBisectorOf": "Bisects", "SecantOf": "Secant"}
        predicate = head.get(role.op, "Is" + role.op)
        if predicate in PREDICATES:
            self.literals.append(call(predicate, subject, *role.args))
        return predicate in PREDICATES

    def quality(self, adjective: Token) -> Predicate:
        def apply(subjects: Terms) -> None:
            for subject in subjects:
                self._introduce(call(lexicon.ADJECTIVES[adjective], subject))

        return apply

    def relation(self, word: Token, *others: Terms) -> Predicate:
        head = lexicon.RELATIONS[word]
        at = others[-1] if others and all(term.op == "Point" for term in others[-1]) else []
        objects = others[0] if others and others[0] is not at else []
        if head == "Tangent":
            objects = objects or [self._owner("Radius")]

        def apply(subjects: Terms) -> None:
            if head == "AreEquidistant":
                centre = (objects or at or [self._owner("Radius")])[0]
                self.literals.append(call(head, *subjects, *centre.args[:1] or [centre]))
            elif head in ("Collinear", "Opposite", "Extended", "Concyclic"):
                names = dict.fromkeys(name for term in (*subjects, *at) for name in letters(term))
                self.literals.append(call(head if head == "Concyclic" else "Collinear", *names))
            else:
                pairs = _paired(subjects, objects) if objects else list(pairwise(subjects))
                if not pairs:
                    raise InputError(f"it does not say what {words(subjects[0])} is {word} to")
                for left, right in pairs:
                    self._relate(head, left, right)
                for pair, point in zip(pairs, at, strict=False):
                    self.literals.append(call("IntersectAt", *map(self._as_line, pair), point))

        return apply

    def mutual(self, word: Token, shape: Token) -> Predicate:
        """ "… are parallel lines", "… are similar triangles"."""
        return self.relation(word)

    def incidence(self, things: Terms) -> Predicate:
        figures = [self._as_line(thing) for thing in things]
        return lambda points: self.literals.extend(map(_lying_on, _paired(points, figures)))

    def intersection(self, *items: Phrase) -> Predicate:
        def apply(subjects: Terms) -> None:
            figures = [*subjects, *(term for item in items[:-1] for term in _terms(item))]
            figures = [f.args[0] if f.op == "DiagonalOf" else self._as_line(f) for f in figures]
            self.literals.append(call("IntersectAt", *dict.fromkeys(figures), _one(items[-1])))

        return apply

    # Noun phrases

    def things(self, *phrases: Phrase) -> Terms:
        return [term for phrase in phrases for term in _terms(phrase)]

    loose_things = owner = things

    def labels(self, *tokens: Token) -> tuple[Token, ...]:
        return tokens

    def name(self, token: str, head: str = "") -> Expr:
        points = re.findall(r"[A-Z]\d?'*", token)
        if head in ("", "Shape", "Polygon"):
            head = _BY_COUNT.get(len(points), "Polygon")
        term = call(head, *points)
        if head in POLYGONS:
            self._mentioned.append(term)
        return term

    def angle(self, *tokens: Token) -> Expr:
        return self._qualified(self._labelled("Angle", tokens[-1]), tokens[:-1])

    def arc(self, *tokens: Token) -> Expr:
        return self._qualified(self.name(tokens[-1], "Arc"), tokens[:-1])

    def _labelled(self, head: str, label: Token) -> Expr:
        if label.type == "NUMBER":
            return call(head, number(str(label)))
        small = label.type == "LETTER" and head != "Line" and label not in self.variables
        if label.type == "NAME" or (small and label.upper() in self.points):
            return self.name(label.upper(), head)
        return call(head, str(label))

    def _qualified(self, term: Expr, adjectives: Sequence[Token]) -> Expr:
        heads = [lexicon.ADJECTIVES[word] for word in adjectives if word.type == "ADJECTIVE"]
        return reduce(lambda inner, head: call(head, inner), reversed(heads), term)

    def figure(self, *items: Token | tuple[Token, ...]) -> Terms:
        tokens = [item for item in items if isinstance(item, Token)]
        noun = tokens[-1] if tokens[-1].type.startswith("SHAPE") else "figure"
        head = lexicon.SHAPES[noun]
        if isinstance(items[-1], tuple):
            figures = [self._labelled(head, label) for label in items[-1]]
        else:
            figures = [self._the(head, tokens)] * (2 if tokens[-1].type == "SHAPES" else 1)
        figures = [self._qualified(figure, tokens) for figure in figures]
        for figure in figures:
            self._introduce(figure)
        self.presumed += figures
        for word in tokens:
            if word.type == "RELATION":
                self.relation(word)(figures)
        return figures

    def _the(self, head: str, tokens: Sequence[Token]) -> Expr:
        """The one that was named before, or else the one in the picture."""
        named = {core(m) for m in self._mentioned if core(m).op == head and not is_wildcard(m)}
        alone = len(named) == 1 and len(tokens) == 1 and tokens[0].type == "SHAPE"
        return named.pop() if alone else call(head, ANY)

    def _introduce(self, figure: Expr) -> None:
        if core(figure).op in (*POLYGONS, "Circle", "Semicircle", "Sector"):
            self._mentioned.append(figure)
        if (
            figure.op in QUALITIES
            or (figure.op in (*POLYGONS, "Circle") and not is_wildcard(figure))
            or (POLYGONS.get(figure.op) == 4 and figure.op != "Quadrilateral")
        ):
            self.literals.append(figure)

    def _owner(self, role: str) -> Expr:
        """What "the radius" or "a median" belongs to, where the sentence does not say."""
        for figure in reversed(self._mentioned):
            round_ = core(figure).op in ("Circle", "Semicircle")
            if role == "Area" or round_ == (role in _OF_CIRCLES):
                return figure
        if role in _OF_CIRCLES:
            return call("Circle", ANY)
        if role == "AngleBisector":
            return call("Angle", ANY)
        if role in _OF_TRIANGLES:
            return call("Triangle", ANY)
        return call("Shape" if role in _OF_ANYTHING else "Polygon", ANY)

    def role(self, word: Token, owners: Terms | None = None) -> Terms:
        role = lexicon.ROLES[word]
        if (
            owners
            and len(owners) == 1
            and self._is_amount(owners[0])
            and role not in ("Measure", "Sin", "Cos")
        ):
            return self.sized_role(word, owners[0])
        if owners and len(owners) == 2 and owners[0] == owners[1]:  # "the areas of the triangles"
            owners = self._the_two()
        if role in ("Measure", "Length") and not owners:
            raise InputError(f"it does not say what the {word} is of")
        if role in ("Measure", "Length") and owners:
            arcs = role == "Length"
            return [
                call("LengthOf", o) if arcs and core(o).op == "Arc" else _size(self._letter(o))
                for o in owners
            ]
        if role in _OF_CIRCLES:
            owners = owners and [call("Circle", *o.args) if o.op == "Point" else o for o in owners]
        if role in ("Sin", "Cos", "Supplement", "Complement"):
            owners = owners and [_size(self._letter(owner)) for owner in owners]
        return [call(role + "Of", owner) for owner in owners or [self._owner(role)]]

    @staticmethod
    def _is_amount(term: Expr) -> bool:
        return term.op == "InUnit" or term.is_constant

    def named_role(self, word: Token, names: tuple[Token, ...]) -> Terms:
        """ "diameter AC", "tangent PT", and "the area A"."""
        terms = [self.name(name) for name in names]
        if word.type == "RELATION":
            self.relation(word)(terms)
            return terms
        [role] = self.role(word)
        if role.op == "LengthOf" or (role.op in MEASURES and terms[0].op != "Line"):
            return self.role(word, terms)
        known = len(self.literals)
        for term in terms:
            self._identify(term, role)
        self.presumed += self.literals[known:]
        return terms

    def side(self, token: Token) -> Expr:
        return self.name(token) if token.type == "NAME" else self.role(token)[0]

    def height(self, word: Token, *rest: Terms | tuple[Token, ...] | Expr) -> Terms:
        """ "the altitude to the hypotenuse", "the height of △ABC from A to BC"."""
        *details, side = rest
        assert isinstance(side, Expr)
        if lexicon.ROLES[word] in ("Measure", "Length") and details:  # "… of the altitude to …"
            [inner] = _terms(details[0]) if isinstance(details[0], list) else [side]
            if inner.op in ("HeightOf", "AltitudeOf"):
                return self.height(Token("ROLE", "height"), list(inner.args), *details[1:], side)
        if lexicon.ROLES[word] not in ("Height", "Altitude") or side.op not in (
            "Line",
            "HypotenuseOf",
        ):
            raise InputError(f"“{word} to {words(side)}” is not understood")
        owner = side.args[0] if side.op == "HypotenuseOf" else self._owner("Height")
        for detail in details:
            if isinstance(detail, tuple) and side.op == "Line":
                return [call("DistanceOf", self.name(detail[0]), side)]
            owner = detail[0] if isinstance(detail, list) else owner
        return [call("HeightOf", owner, side)]

    def sized_role(self, word: Token, amount: Expr) -> Terms:
        [role] = self.role(word)
        self._relate("Equals", role, amount)
        return [role]

    def role_sized(self, amount: Expr, word: Token) -> Terms:
        return self.sized_role(word, amount)

    # Amounts

    def amount(self, value: Expr, *rest: Expr | Token) -> Expr:
        for item in rest:
            if isinstance(item, Expr):
                value = _size(value) / _size(item)
            elif unit := item.rstrip("²"):
                value = call("InUnit", _size(value), f"unit_{unit}", 1 + item.endswith("²"))
        return value

    def trig(self, function: Token, operand: Expr) -> Expr:
        angle = call("Angle", *operand.args) if operand.op in ("Point", "Triangle") else operand
        return call(str(function), _size(angle))

    def times(self, factor: Expr, thing: Phrase) -> Expr:
        return factor * _size(_one(thing))

    def half(self, thing: Phrase) -> Expr:
        return _size(_one(thing)) / 2

    def more(self, amount: Expr, thing: Phrase) -> Expr:
        return _size(_one(thing)) + amount

    def less(self, amount: Expr, thing: Phrase) -> Expr:
        return _size(_one(thing)) - amount

    def minus(self, first: Phrase, second: Phrase) -> Terms:
        return [_size(_one(first)) - _size(_one(second))]

    def ratio(self, *phrases: Phrase) -> Expr:
        return call("RatioOf", *map(_size, self.things(*phrases)))

    def total(self, things: Terms) -> Expr:
        if len(set(things)) < 2:
            raise InputError("name each thing that is to be added")
        return call("SumOf", *map(_size, things))

    def scale_factor(self, *phrases: Phrase) -> Expr:
        return call("ScaleFactorOf", *(self.things(*phrases) or self._the_two()))

    def _the_two(self) -> Terms:
        """The two figures that were called similar, or else the two that look it."""
        similar = [fact.args for fact in self.literals if fact.op == "Similar"]
        if similar and not is_wildcard(similar[-1][0]):
            return list(similar[-1])
        return [call("Shape", ANY + "1"), call("Shape", ANY + "2")]

    def distance(self, start: Phrase, end: Phrase) -> Expr:
        return call("DistanceOf", _one(start), self._as_line(_one(end)))
