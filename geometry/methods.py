"""The ways of answering a problem once it is posed, and the options that choose among them."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from mwp_core import plugins
from mwp_core.errors import InputError
from mwp_core.language import LanguageModel

if TYPE_CHECKING:
    from geometry.posing import Posed, Settled
    from geometry.result import Result

METHODS = ("fit", "program", "vlm")
TIME_LIMIT, WITH_A_MODEL = 30.0, 600.0  # seconds for one problem of a batch


@dataclass(frozen=True)
class Method:
    """`weights` is a folder from `geo train program`. A `model` given by name is a local one."""

    name: str = "fit"
    model: LanguageModel | str | None = None
    weights: Path | None = None

    @property
    def _model(self) -> LanguageModel | None:
        return LanguageModel(self.model) if isinstance(self.model, str) else self.model

    @property
    def time_limit(self) -> float:
        return WITH_A_MODEL if self.model else TIME_LIMIT

    @property
    def settings(self) -> dict[str, Any]:
        """To be recorded with results. The default records nothing."""
        return {
            "method": None if self.name == "fit" else self.name,
            "model": self._model and self._model.settings,
            "set of weights": self.weights and str(self.weights.resolve()),
        }

    def check(self) -> None:
        """Raise InputError now for what would fail on every problem."""
        if self.name not in METHODS:
            plugins.resolve(self.name, dict.fromkeys(METHODS, ""))
        if self.name == "vlm" and not self.model:
            raise InputError("--method vlm needs --model, and --server if it is not to run here")
        if (self.name == "program" and self.model) or (self.name != "program" and self.weights):
            raise InputError("--method program takes --weights, and the others take --model")
        if self.weights:
            from geometry.programs.decoding import networks

            networks(self.weights)
        if self._model:
            self._model.check()

    def answer(self, posed: "Posed") -> tuple["Result", "Settled"]:
        """The method's result, and the engine's own."""
        from geometry.result import Result

        settled, model = posed.settle(), self._model
        if self.name == "program":
            from geometry.programs import solving as programs

            return programs.solve(posed, settled, self.weights), settled
        if self.name == "vlm" and model:
            from geometry.rationales import solving as rationales

            return rationales.solve(posed, settled, model), settled
        if self.name != "fit":
            if not isinstance(result := plugins.resolve(self.name, {})(posed, settled), Result):
                raise InputError(f"{self.name} must return a Result")
            return result, settled
        if model and settled.result.status in ("error", "undetermined"):
            from geometry.consulting import consult

            settled = consult(posed, settled, model)
        return settled.result, settled


FIT = Method()
