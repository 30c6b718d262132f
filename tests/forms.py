"""Shorthand for logic forms."""

from geometry import solve_forms


def spelled(head, names):
    return f"{head}({', '.join(names)})"


def line(names):
    return spelled("Line", names)


def size(names):
    if names.startswith("arc "):
        return f"MeasureOf({spelled('Arc', names[4:])})"
    return (
        f"LengthOf({line(names)})" if len(names) == 2 else f"MeasureOf({spelled('Angle', names)})"
    )


def given(**sizes):
    return [f"Equals({size(names)}, {value})" for names, value in sizes.items()]


def find(names):
    return f"Find({size(names)})"


def on(point, names):
    return f"PointLiesOnLine({point}, {line(names)})"


def on_circle(names, centre="O"):
    return [f"PointLiesOnCircle({name}, Circle({centre}))" for name in names]


def square(corner):
    return f"Perpendicular({line(corner[:2])}, {line(corner[1:])})"


def solved(forms, lines="", **points):
    return solve_forms(forms, points, lines.split())
