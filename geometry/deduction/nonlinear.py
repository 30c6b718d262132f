"""Equations that are not linear, and when the linear knowledge makes one of them solvable."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from geometry.deduction.figure import FUNCTIONS, Mask
from geometry.fit.forms import Form, Function

STRIDE = 0.05  # relative: how far the slots are moved to see what the equation does
STILL = 1e-9  # relative: a change below this is none
UNKNOWN = 1e-7  # a slot whose hash is smaller than this, in its own unit, is known
_TINY = 1e-20  # an imaginary step gives a slope with no loss of digits

Values = NDArray[Any]  # a row for each slot, a column for each case


class Curve:
    """A form as a function of its slots: the linear parts that its functions are applied to."""

    def __init__(self, form: Form) -> None:
        self.slots: list[Form] = []
        self._terms = self._compiled(form)

    def _compiled(self, form: Form) -> Callable[[Values], list[Any]]:
        linear = Form({a: f for a, f in form.terms.items() if not isinstance(a, Function)})
        if linear.terms and linear not in self.slots:
            self.slots.append(linear)
        places = [self.slots.index(linear)] if linear.terms else []
        constant = [float(form.constant)] if form.constant or not form.terms else []
        calls = [
            (float(factor), FUNCTIONS[atom.op], [self._compiled(arg) for arg in atom.args])
            for atom, factor in form.terms.items()
            if isinstance(atom, Function)
        ]

        def terms(values: Values) -> list[Any]:
            found = [f * op(*(_total(arg(values)) for arg in args)) for f, op, args in calls]
            return [*found, *(values[place] for place in places), *constant]

        return terms

    def _at(self, values: Values) -> Any:
        return _total(self._terms(values))

    def probe(self, values: Values, hashes: Values, units: Values) -> tuple[Mask, Mask, Mask]:
        """For each case: whether its value can still vary; whether it has just one unknown; and
        whether it is linear in its unknowns, as a/b = c/d is once c and d are known."""
        relative = hashes / units
        sizes = np.abs(relative)
        lead = np.take_along_axis(relative, sizes.argmax(axis=0)[None], 0)
        single: Any = (np.abs((relative * lead.conj()).imag) <= UNKNOWN * np.abs(lead)).all(axis=0)
        steps = np.where(sizes > UNKNOWN, hashes, 0)
        reach = (np.abs(steps) / np.maximum(np.abs(values), 1e-3 * units)).max(axis=0)
        steps *= STRIDE / (reach + 1e-300)
        one, other = steps.real, steps.imag
        trials = np.stack((_TINY * 1j * one, _TINY * 1j * other, one, other), axis=1)
        terms = self._terms(values[:, None] + trials)
        first, second, *moved = _total(terms)
        slack = STILL * _total([np.abs(term) for term in terms])[0]
        varies = np.abs(moved[0] - first) + np.abs(moved[1] - first) > slack
        tangent = (second.imag * one - first.imag * other) / np.hypot(first.imag, second.imag)
        return varies, single, np.abs(self._at(values + tangent) - first.real) < slack

    def slopes(self, values: Values) -> list[float]:
        """Of one case, in each slot."""
        trials = values[:, None] + _TINY * 1j * np.eye(len(values))
        return list((self._at(trials).imag / _TINY).tolist())


def _total(terms: list[Any]) -> Any:
    return sum(terms[1:], terms[0])


curve = lru_cache(maxsize=512)(Curve)
