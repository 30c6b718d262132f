"""miniF2F (Zheng et al., 2022), in Yang's Lean 4 port, and its restatement on core Lean."""

import re
from dataclasses import dataclass
from pathlib import Path

PRELUDE = Path(__file__).with_name("lean")
MODULES = ("MiniF2F.Discrete", "MiniF2F.Reals")
_IMPORT = re.compile(r"^import .*\n", re.MULTILINE)


@dataclass(frozen=True)
class Problem:
    id: str
    path: Path
    text: str

    def restated(self) -> str:
        """The same text under another header."""
        body = _IMPORT.sub("", self.text)
        return f"import {MODULES[-1]}\nset_option autoImplicit false\nvariable [Reals]\n{body}"


def standalone(source: str) -> str:
    """A restated problem with the prelude's text in place of its import."""
    files = (PRELUDE.joinpath(*module.split(".")).with_suffix(".lean") for module in MODULES)
    return "".join(
        _IMPORT.sub("", text) for text in [*(f.read_text("utf-8") for f in files), source]
    )


def load(root: Path, split: str) -> list[Problem]:
    """From a file for each problem in `MiniF2F/Valid/`, or from all of them in `Valid.lean`."""
    home = root / "MiniF2F" if (root / "MiniF2F").is_dir() else root
    folder = home / split.capitalize()
    if folder.is_dir():
        files = sorted(folder.glob("*.lean"))
        return [Problem(file.stem, file, file.read_text("utf-8-sig")) for file in files]
    path = folder.with_suffix(".lean")
    header, *theorems = re.split(r"^(?=theorem )", path.read_text("utf-8-sig"), flags=re.MULTILINE)
    return [Problem(re.split(r"[\s:(]", text)[1], path, header + text) for text in theorems]
