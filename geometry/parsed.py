"""What `geo parse` returns: a picture's likeliest reading, as data, as text and as a plot."""

from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

from diagram.figure import Box, Figure, Target
from diagram.plot import Page, overlay, save
from geometry import readings
from geometry.transcription import Transcript
from geometry.vocabulary import line
from geometry.wording import describe, words
from mwp_core.printing import infix

ALTERNATIVES = 4  # readings listed for each label


@dataclass(frozen=True)
class Parsed:
    figure: Figure
    transcript: Transcript

    @staticmethod
    def of(figure: Figure) -> "Parsed":
        return Parsed(figure, next(readings.ranked(figure))[1])

    def overlay(self) -> Page:
        return overlay(
            self.figure, {at: name for name, at in self.transcript.drawing.points.items()}
        )

    def plot(self, path: str | PathLike[str]) -> None:
        """Draw what was found over the picture."""
        save(Path(path), self.overlay())

    def as_json(self) -> dict[str, Any]:
        """With a `Find` added to `forms`, this is a problem for `geo solve --forms`."""
        drawing, picture = self.transcript.drawing, self.figure.picture
        names = {at: name for name, at in drawing.points.items()}

        def place(point: complex) -> list[float]:
            at = picture.in_file(point)
            return [round(at.real, 1), round(at.imag, 1)]

        def corners(box: Box) -> list[float]:
            return [*place(box.low), *place(box.high)]

        def attached(target: Target | None, cost: float) -> dict[str, Any]:
            points = [self.figure.skeleton.points[p] for p in target.points] if target else []
            kind = target.kind if target else None
            return {
                "target": kind,
                "points": [names.get(p) for p in points],
                "cost": round(cost, 2),
            }

        return {
            "forms": [infix(literal) for literal in self.transcript.literals],
            "points": {name: place(at) for name, at in drawing.points.items()},
            "lines": ["".join(ends) for ends in drawing.lines],
            "circles": [
                {
                    "centre": term.args[0].name,
                    "radius": round(c.radius * picture.zoom, 1),
                    "arcs": c.arcs,
                }
                for term, c in drawing.circles.items()
            ],
            "labels": [
                {
                    "box": corners(label.box),
                    "readings": [
                        {"text": r.text.spelling, "role": r.text.role, **attached(r.target, r.cost)}
                        for r in label.readings[:ALTERNATIVES]
                    ],
                }
                for label in self.figure.labels
            ],
            "marks": [
                {"kind": m.kind, "count": m.count, "box": corners(m.box), **attached(*m.targets[0])}
                for m in self.figure.marks
                if m.targets[0][0]
            ],
            "facts": describe(self.transcript.literals),
            "unread": self.transcript.unread,
        }

    def __str__(self) -> str:
        drawing = self.transcript.drawing
        parts = {
            "Lines": [words(line(*ends)) for ends in drawing.lines],
            "Circles": [words(term) for term in drawing.circles],
            "Not used": list(self.transcript.unread),
        }
        lines = [f"{heading}: {', '.join(items)}" for heading, items in parts.items() if items]
        facts = describe(self.transcript.literals)
        return "\n".join([*lines, *(["Facts:"] if facts else []), *(f"  {fact}" for fact in facts)])
