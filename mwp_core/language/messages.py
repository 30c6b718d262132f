"""What is put to a language model, and what comes back."""

import re
from dataclasses import dataclass
from typing import Literal

from mwp_core.errors import InputError


class ModelError(InputError):
    """The model gave no usable reply. It may well give one to the next problem."""


PASSING = "; try again later"  # ends the message of a fault that may pass


@dataclass(frozen=True)
class Message:
    """`images` are the contents of PNG files."""

    text: str
    images: tuple[bytes, ...] = ()
    role: Literal["user", "assistant"] = "user"


@dataclass(frozen=True)
class Manner:
    """How to reply. The last three are for local models, and servers pass over them.

    A `bare` prompt has no chat template. With `code`, the reply starts a block of that language and
    ends with it. `scored` replies have their log-probabilities.
    """

    samples: int = 1
    temperature: float = 0.0
    tokens: int = 512
    seed: int = 0
    bare: bool = False
    code: str = ""
    scored: bool = False


@dataclass(frozen=True)
class Reply:
    """It is not `whole` if the limit on tokens cut it short."""

    text: str
    whole: bool = True
    log_probability: float | None = None

    @property
    def code(self) -> str:
        """Its last block of code, or all of it if it has none.

        >>> Reply("Try:\\n```lean4\\nomega\\n```\\nDone.").code
        'omega'
        """
        blocks = re.findall(r"```[\w ]*\n(.*?)(?:```|\Z)", self.text, re.DOTALL)
        return str([self.text, *filter(str.strip, blocks)][-1]).strip("\n").rstrip()

    @property
    def answer(self) -> str | None:
        r"""What follows its last "Answer:" or "the answer is", or is in its last \boxed{}.

        >>> Reply("So 3 + 4 = 7.\n**The final answer is:** $7$ pens.").answer
        '7 pens'
        """
        text = re.sub(r"\\[()\[\]$]|\*\*|\$", "", self.text.replace("{,}", ","))
        marks = list(_ANSWER.finditer(text))
        if not marks or not (self.whole or "\n" in text[marks[-1].end() :]):
            return None
        return (marks[-1]["boxed"] or marks[-1]["said"]).strip(" .:")


_ANSWER = re.compile(
    r"\\boxed\{(?P<boxed>(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\}){1,200})\}"
    r"|(?:(?i:answer)(?: is\b|:)|答案[是为：:]|^####(?= *-?\d[\d.,]*$))[:*\s]{0,9}+"
    r"(?!.{0,9}\\boxed)(?P<said>.{1,200}?)(?=\.\s|。|$)",
    re.MULTILINE,
)


def printable(text: str) -> str:
    """Without the control characters that would work a terminal, and without private thoughts."""
    text = text.rpartition("</think>")[2].partition("<think>")[0]
    return re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]", "", text)
