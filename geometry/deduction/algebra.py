"""What a few equations imply, worked out exactly: elimination, substitution and square roots."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property

from geometry.deduction.echelon import Echelon
from geometry.deduction.polynomials import (
    ONE,
    Monomial,
    Polynomial,
    fraction,
    is_linear,
    merged,
    of_lengths,
    times,
)
from geometry.fit.forms import Atom, Form, Function, Length, Variable
from mwp_core import deadline, trigonometry
from mwp_core.exact import Number, divide, is_zero, power, product, root

NEARLY = 1e-9  # a root this near zero is not positive


class Algebra:
    """Lengths are positive, and so are the forms in `positive`. That chooses between roots.

    `quadrant` says between which multiples of 90° an angle lies. Nothing else is known of a figure.
    """

    def __init__(
        self,
        equations: Iterable[Form],
        positive: Callable[[], Iterable[Form]],
        quadrant: Callable[[Form], int],
    ) -> None:
        self._equations, self._positive, self._quadrant = list(equations), positive, quadrant
        self._linear = Echelon[Atom | None](
            lambda atom: None if atom is None else isinstance(atom, Variable)
        )
        self._open = [form for form in self._equations if not is_linear(form)]
        for form in filter(is_linear, self._equations):
            self._linear.add(_vector(form.terms, form.constant))
        self.torn = False  # an equation had two roots, and nothing chose between them

    def holds(self, form: Form) -> bool:
        """Whether the form must be zero."""
        value = self.value(form)
        if value is not None:
            return is_zero(value)
        if len(top := fraction(form)[0]) != 2:
            return False
        (first, above), (second, below) = top.items()
        ratio = self._ratio(first, second)
        return ratio is not None and is_zero(above * ratio + below)

    def value(self, form: Form) -> Number | None:
        """The one value that the form can have, if that can be shown."""
        while (reduced := self._reduced(form)).terms:
            deadline.check()
            top, bottom = fraction(reduced)
            if (value := _quotient(top, bottom)) is not None:
                return value
            if not self._solve_one():
                return self._by_elimination(form, top, bottom)
        return reduced.constant

    def _reduced(self, form: Form) -> Form:
        plain: dict[Atom, Number] = {
            atom: by for atom, by in form.terms.items() if not isinstance(atom, Function)
        }
        vector = self._linear.reduced(_vector(plain, form.constant))
        constant = vector.pop(None, 0)
        total = Form(vector, constant)  # type: ignore[arg-type]
        for atom, factor in form.terms.items():
            if isinstance(atom, Function):
                total += Form.of(atom.op, *map(self._reduced, atom.args)) * factor
        return total

    def _solve_one(self) -> bool:
        """Turn one of the nonlinear equations into a linear one."""
        polynomials = [fraction(self._reduced(form))[0] for form in self._open]
        for polynomial in self._combinations(polynomials):
            for form in self._linearised(polynomial):
                known = len(self._linear)
                self._linear.add(_vector(form.terms, form.constant))
                if len(self._linear) > known:
                    return True
        return False

    def _combinations(self, polynomials: Sequence[Polynomial]) -> Iterator[Polynomial]:
        yield from polynomials
        self._monomials = Echelon[Monomial](lambda term: -_degree(term) if term else None)
        yield from [self._monomials.add(polynomial) for polynomial in polynomials][1:]

    def _linearised(self, polynomial: Polynomial) -> list[Form]:
        """The linear equation that a polynomial one comes to, if there is one."""
        atoms = list({atom: None for term in polynomial for atom, _ in term})
        for atom in atoms:  # a common factor that cannot be zero
            least = min(dict(term).get(atom, 0) for term in polynomial)
            if least and not isinstance(atom, Function) and not self._allows(Form({atom: 1})):
                common = frozenset({(atom, least)})
                return self._linearised({merged(t, common, -1): by for t, by in polynomial.items()})
        degrees = {_degree(term) for term in polynomial}
        functions = [atom for atom in atoms if isinstance(atom, Function)]
        if not functions and degrees <= {0, 1}:
            terms = {atom: by for term, by in polynomial.items() for atom, _ in term}
            return [Form(terms, polynomial.get(ONE, 0))]
        if len(atoms) != 1 and (functions or len(atoms) != 2 or degrees != {2}):
            return []
        first, unit = atoms[0], Form({atoms[1]: 1}) if atoms[1:] else Form({}, 1)
        factors = {dict(term).get(first, 0): by for term, by in polynomial.items()}
        if functions:
            roots = [
                form for value in _roots(factors) for form in self._undone(functions[0], value)
            ]
            return roots if len(roots) == 1 else []
        roots = [Form({first: 1}) - unit * value for value in _roots(factors)]
        roots = list(filter(self._allows, roots)) if roots[1:] else roots
        self.torn |= len(roots) > 1
        return roots if len(roots) == 1 else []

    def _undone(self, function: Function, value: Number) -> list[Form]:
        """What `function = value` says of its argument."""
        inside = function.args[0]
        if function.op == "sqrt":
            return self._linearised(fraction(inside - value * value)[0]) * (float(value) >= 0)
        if function.op not in ("sin", "cos", "tan") or not is_linear(inside):
            return []
        turns, quadrant = divmod(self._quadrant(inside), 4)
        acute = trigonometry.inverse(function.op, -value if float(value) < 0 else value)
        angle = (acute, 180 - acute, 180 + acute, 360 - acute)[quadrant]
        negative = quadrant in {"sin": (2, 3), "cos": (1, 2), "tan": (1, 3)}[function.op]
        agrees = is_zero(value) or negative == (float(value) < 0)
        return [inside - angle - 360 * turns] * agrees

    @cached_property
    def _sizes(self) -> list[Form]:
        lengths = {a: None for form in self._equations for a in form.atoms() if type(a) is Length}
        return [*(Form({atom: 1}) for atom in lengths), *self._positive()]

    def _allows(self, equation: Form) -> bool:
        """Whether everything that is positive can still be so, if this linear equation holds."""
        atom, factor = next(iter(equation.terms.items()))
        signs: dict[Atom, bool] = {}
        for size in map(self._reduced, self._sizes):
            size -= equation * divide(size.terms.get(atom, 0), factor)
            if (
                not size.terms
                and float(size.constant) < NEARLY * abs(float(equation.constant)) + 1e-300
            ):
                return False
            if len(size.terms) == 1 and not size.constant:
                [(other, by)] = size.terms.items()
                if signs.setdefault(other, float(by) > 0) != (float(by) > 0):
                    return False
        return True

    def _by_elimination(self, form: Form, top: Polynomial, bottom: Polynomial) -> Number | None:
        """With each product of unknowns as one more unknown, and then with logarithms."""
        reduced = self._monomials.reduced
        if (value := _quotient(reduced(top), reduced(bottom))) is not None:
            return value
        above, below = fraction(form)
        if len(above) != 1 or len(below) != 1:
            return None
        [(first, factor)], [(second, divisor)] = above.items(), below.items()
        ratio = self._ratio(first, second)
        return None if ratio is None else divide(ratio * factor, divisor)

    def _ratio(self, first: Monomial, second: Monomial) -> Number | None:
        """Of two products of lengths, from their squares or their logarithms."""
        if not of_lengths({first: 1, second: 1}):
            return None
        squares = []
        for term in (first, second):
            square: Polynomial = {ONE: 1}
            for atom in (atom for atom, exponent in term for _ in range(2 * exponent)):
                square = times(square, fraction(self._reduced(Form({atom: 1})))[0])
            squares.append(self._monomials.reduced(square))
        if (value := _quotient(*squares)) is not None:
            return root(value)
        rest = self._logarithms.reduced(dict(merged(first, second, -1)))
        if any(isinstance(key, Length) for key in rest):
            return None
        return product(power(key, exponent) for key, exponent in rest.items())  # type: ignore[arg-type]

    @cached_property
    def _logarithms(self) -> Echelon[Atom | Number]:
        """Each equation between two products of lengths, with its constant as a key of its own."""
        echelon = Echelon[Atom | Number](lambda key: 0 if isinstance(key, Length) else None)
        for top, _ in map(fraction, self._equations):
            if len(top) == 2 and of_lengths(top):
                (first, above), (second, below) = top.items()
                if float(constant := divide(-above, below)) > 0:
                    echelon.add({**dict(merged(first, second, -1)), constant: 1})
        return echelon


def _vector(terms: dict[Atom, Number], constant: Number) -> dict[Atom | None, Number]:
    return dict([*terms.items(), (None, constant)] if constant else terms.items())


def _degree(term: Monomial) -> int:
    return sum(exponent for _, exponent in term)


def _quotient(top: Polynomial, bottom: Polynomial) -> Number | None:
    """The number that one polynomial is of the other."""
    if not bottom or (top and top.keys() != bottom.keys()):
        return None
    first = next(iter(bottom))
    value = divide(top.get(first, 0), bottom[first])
    rest = (by - value * bottom[term] for term, by in top.items() if term != first)
    return value if all(map(is_zero, rest)) else None


def _roots(factors: dict[int, Number]) -> list[Number]:
    """The real roots of a polynomial of at most the second degree, given by power."""
    if max(factors) > 2:
        return []
    a, b, c = (factors.get(degree, 0) for degree in (2, 1, 0))
    if not a:
        return [divide(-c, b)]
    middle = divide(-b, 2 * a)
    square = middle * middle - divide(c, a)
    if is_zero(square):
        return [middle]
    return [middle + root(square), middle - root(square)] if float(square) > 0 else []
