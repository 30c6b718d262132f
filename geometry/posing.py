"""A problem as it was put, and what the engine makes of it. Every method starts from these."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from geometry.explaining import Explanation, explain
from geometry.problem import Problem
from geometry.reasoning import Finding, examine, rescue
from geometry.reporting import report
from geometry.result import Result
from geometry.wording import describe
from mwp_core import deadline
from mwp_core.errors import InputError

if TYPE_CHECKING:
    from diagram.figure import Figure
    from geometry.transcription import Transcript

PATIENCE = 20  # seconds: hundreds of conflicting facts can take longer to sort out


@dataclass(frozen=True)
class Settled:
    """`asked` is None if the question could not be read, and `finding` if nothing was fitted."""

    result: Result
    asked: Problem | None = None
    finding: Finding | None = None
    derived: Explanation | None = None
    read: "Transcript | None" = None


@dataclass(frozen=True)
class Posed:
    """`given` is from logic forms. `facts` and `drop` correct what is read from the `figure`."""

    text: str
    choices: Sequence[str]
    given: Problem
    figure: "Figure | None" = None
    facts: Sequence[str] = ()
    drop: Sequence[str] = ()
    notes: Sequence[str] = ()

    @property
    def statement(self) -> str:
        """All that it says in words."""
        return ". ".join(filter(None, [*describe(self.given.literals), *self.facts, self.text]))

    def vocabulary(self) -> tuple[set[str], set[str]]:
        """The names of its points, and its variables."""
        if self.figure:
            from geometry.readings import vocabulary

            return vocabulary(self.figure)
        names = {name for literal in self.given.literals for name in literal.symbols}
        lettered = {name for name in (*names, *self.given.drawing.points) if name.isupper()}
        return lettered, names - lettered

    def asked(self) -> Problem:
        """The forms and the question. Raises InputError if that cannot be read."""
        if not self.text:
            return self.given
        from geometry.question import parse_question
        from geometry.question.unnamed import named

        text = self.text if self.figure or self.given.literals else named(self.text)
        return self.given.joined(parse_question(text, *self.vocabulary(), bool(self.figure)))

    def settle(self, asked: Problem | None = None) -> Settled:
        """Fit, derive and report. `asked` stands in for our own reading of the question."""
        try:
            with deadline.within(PATIENCE):
                asked, notes, read = asked or self.asked(), tuple(self.notes), None
                if self.figure:
                    from geometry.choosing import choose

                    chosen = choose(self.figure, asked, self.facts, self.drop)
                    finding, notes, read = chosen.finding, notes + chosen.notes, chosen.read
                else:
                    finding = rescue(examine(asked))
                derived = explain(finding)
                result = report(finding, derived, asked.format, self.choices, notes)
                return Settled(result, asked, finding, derived, read)
        except TimeoutError:
            cause = f"the facts were not settled in {PATIENCE} seconds"
        except InputError as error:
            cause = "; ".join([str(error), *self.notes])
        return Settled(Result("error", message=cause), asked)

    def plot(self, path: Path, settled: Settled) -> None:
        """What was read over the picture, and the figure to scale. Either may be missing."""
        from diagram.plot import save
        from geometry.parsed import Parsed
        from geometry.plotting import of_finding

        pages = [Parsed.of(self.figure).overlay()] if self.figure else []
        if settled.finding:
            extra = settled.derived.auxiliary if settled.derived else ()
            pages.append(of_finding(settled.finding, extra, settled.result))
        if pages:
            save(path, *pages)

    def with_choices_split(self) -> "Posed":
        """Choices at the end of the question count only where none are given apart."""
        if not self.text:
            return self
        from geometry.question import split_choices

        text, listed = split_choices(self.text)
        return replace(self, text=text, choices=self.choices or listed)
