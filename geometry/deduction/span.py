"""What follows linearly from the rows so far, tested by a hash in place of a reduction."""

from collections import defaultdict

import numpy as np

from geometry.deduction.figure import Row

NOISE = 1e-8  # in a row whose largest factor is 1, a factor or hash below this is zero
STABLE = 0.2  # of the largest factor: the least that a pivot may be


class Span:
    """Keeps each column as a combination of the free ones.

    `hash` is a random solution of all the rows. So another row follows from them just when its
    product with `hash` is zero, and thousands can be tested in one array operation.
    """

    def __init__(self, columns: int) -> None:
        self.hash = np.random.default_rng(0).standard_normal(2 * columns).view(np.complex128)
        self._normal: dict[int, Row] = {}
        self._users: defaultdict[int, set[int]] = defaultdict(set)

    def of(self, row: Row) -> complex:
        return sum(self.hash.item(column) * factor for column, factor in row.items())

    def add(self, row: Row) -> int | None:
        """The column that the row fixes, or None if it adds nothing."""
        normal, users = self._normal, self._users
        total: Row = {}
        for column, factor in row.items():
            if column in normal:
                for free, by in normal[column].items():
                    total[free] = total.get(free, 0.0) + factor * by
            else:
                total[column] = total.get(column, 0.0) + factor
        largest = max(map(abs, total.values()), default=0.0)
        if largest < NOISE:
            return None
        _, pivot = min((len(users[c]), c) for c, f in total.items() if abs(f) >= STABLE * largest)
        scale = -1 / total.pop(pivot)
        form = {free: factor * scale for free, factor in total.items() if abs(factor) > NOISE}
        change = self.of(form) - self.hash.item(pivot)
        normal[pivot] = {pivot: 1.0}
        for user in (pivot, *users.pop(pivot)):
            own = normal[user]
            factor = own.pop(pivot)
            self.hash[user] += factor * change
            for free, by in form.items():
                value = own.get(free, 0.0) + factor * by
                if abs(value) > NOISE * NOISE**0.5:
                    own[free] = value
                    users[free].add(user)
                elif free in own:
                    del own[free]
                    users[free].discard(user)
        return pivot


def scaled(row: Row) -> Row:
    largest = max(map(abs, row.values()), default=1.0)
    return {column: factor / largest for column, factor in row.items() if factor}
