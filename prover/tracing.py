"""Extracts states, tactics and premises from Lean files, in LeanDojo Benchmark's format."""

import hashlib
import json
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import astuple, dataclass
from graphlib import TopologicalSorter
from pathlib import Path
from random import Random
from typing import Any

from mathsets import leandojo
from mathsets.leandojo import Record
from mwp_core.drafts import draft_of
from mwp_core.errors import InputError
from mwp_core.results import with_progress
from prover.document import Document
from prover.pool import Pool
from prover.retrieval import premises
from prover.retrieval.premises import Premise
from prover.session import OPEN_LIMIT, Session
from prover.worker import WorkerLost

HELD_OUT = 0.15  # share of the families in each of val and test
# Files that repeat each other for a sister type are one family.
_SISTERS = (
    (r".*(Hash|Tree)(Map|Set).*|Std\.Data\.Internal.*", "maps"),
    (r"\b(List|Array|Vector)\b", "sequences"),
    (r"\b[SU]Int\b", "words"),
)


@dataclass(frozen=True)
class Traced:
    """`failures` gives the cause for each file that could not be traced."""

    theorems: int
    tactics: int
    failures: Mapping[str, str]
    splits: Mapping[str, int]


def split_of(module: str, seed: int = 0) -> str:
    """
    >>> split_of("Init.Data.List.Find") == split_of("Init.Data.Array.Find")
    True
    """
    for pattern, family in _SISTERS:
        module = re.sub(pattern, family, module)
    draw = Random(f"{seed} {module}").random()
    return "test" if draw < HELD_OUT else "val" if draw < 2 * HELD_OUT else "train"


def path_of(module: str) -> str:
    return module.replace(".", "/") + ".lean"


def lean_files(paths: Sequence[Path]) -> list[Path]:
    found = [
        file
        for path in paths
        for file in (sorted(path.rglob("*.lean")) if path.is_dir() else [path])
        if file.name != "lakefile.lean" and ".lake" not in file.relative_to(path).parts
    ]
    if not found:
        raise InputError("there is no Lean file to trace")
    return found


def trace(paths: Sequence[Path], out: Path, jobs: int = 1, seed: int = 0) -> Traced:
    """Trace files and folders into `out`. A second run does only new or changed files."""
    files, parts = lean_files(paths), out / "parts"
    if out.exists() and any(out.iterdir()) and not parts.exists():
        raise InputError(f"{out} holds other files; name a new folder")
    parts.mkdir(parents=True, exist_ok=True)
    modules: dict[str, Any] = {}
    theorems, failures, versions = list[Record](), {}, set()

    def work(session: Session, path: Path) -> None:
        try:
            document = Document.read(path)
            key = f"{leandojo.FORMAT_VERSION} {path} {document.toolchain.version} {document.text}"
            part = parts / f"{hashlib.sha256(key.encode()).hexdigest()[:20]}.json"
            if not part.exists() or any(m not in modules for m in _needs(part)):
                found = _trace_file(session, document, list(modules))
                with draft_of(part) as draft:
                    draft.write_text(json.dumps(found), encoding="utf-8")
        except (InputError, WorkerLost) as error:
            failures[str(path)] = str(error)
            return
        found = json.loads(part.read_bytes())
        modules.update(found["imported"] | modules | found["own"])
        theorems.extend(found["theorems"])
        versions.add(document.toolchain.version)

    for part in parts.glob("*.json"):
        modules |= json.loads(part.read_bytes())["imported"]
    with Pool(jobs) as pool:
        for _ in with_progress(pool.map(work, files), len(files)):
            pass
    if not versions:
        raise InputError(next(iter(failures.values())))
    splits = _write(out, modules, theorems, seed, min(versions))
    return Traced(len(theorems), sum(len(t["traced_tactics"]) for t in theorems), failures, splits)


def _needs(part: Path) -> list[str]:
    return [
        name for own in json.loads(part.read_bytes())["own"].values() for name in own["imports"]
    ]


def _trace_file(session: Session, document: Document, known: Sequence[str]) -> Record:
    report, toolchain = session.open_valid(document, trace=True), document.toolchain
    library = session.ask(OPEN_LIMIT, op="library", known=known)
    module = toolchain.module_of(document.path)
    imported = {
        each["name"]: {
            "imports": each["imports"],
            "premises": [astuple(premise) for premise in premises.of_module(toolchain, each)],
        }
        for each in library["modules"]
    }
    own = [astuple(premise) for premise in premises.of_file(document, report)]
    theorems = [
        {
            "url": str(toolchain.project or ""),
            "commit": "",
            "file_path": path_of(module),
            "full_name": declared["name"],
            "start": _place(declared["span"][0]),
            "end": _place(declared["span"][1]),
            "traced_tactics": list(_tactics(document, command["tactics"])),
        }
        for command in report.commands
        if command["tactics"] and not command["holes"]
        for declared in command["declarations"][:1]
    ]
    entry = {"imports": library["imports"], "premises": own}
    return {"imported": imported, "own": {module: entry}, "theorems": theorems}


def _place(position: Sequence[int]) -> list[int]:
    return [position[0], position[1] + 1]  # LeanDojo counts columns from 1


def _tactics(document: Document, steps: Sequence[Mapping[str, Any]]) -> Iterator[Record]:
    for step in steps:
        named = {tuple(map(document.offset, span)): name for name, span in step["premises"]}
        text, used, (done, end) = "", [], map(document.offset, step["span"])
        for (start, stop), name in sorted(named.items()):
            if start >= done:
                text += f"{document.text[done:start]}<a>{document.text[start:stop]}</a>"
                used.append({"full_name": name})
                done = stop
        yield {
            "tactic": document.within(step["span"]),
            "annotated_tactic": [text + document.text[done:end], used],
            "state_before": step["before"],
            "state_after": step["after"],
        }


def _write(
    out: Path, modules: Record, theorems: list[Record], seed: int, version: str
) -> dict[str, int]:
    order = TopologicalSorter({name: modules[name]["imports"] for name in sorted(modules)})
    files, homes = [], {}
    for name in filter(modules.__contains__, order.static_order()):
        entries = []
        for premise in (Premise(*fields) for fields in modules[name]["premises"]):
            start, end = ([line, 1] for line in premise.lines)
            entry = {"full_name": premise.name, "code": premise.code, "start": start, "end": end}
            entries.append({**entry, "kind": premise.kind})
            homes[premise.name] = {"def_path": path_of(name), "def_pos": start, "def_end_pos": end}
        imports = list(map(path_of, dict.fromkeys(modules[name]["imports"])))
        files.append({"path": path_of(name), "imports": imports, "premises": entries})
    splits = defaultdict(list)
    nowhere = {"def_path": None, "def_pos": None, "def_end_pos": None}
    for theorem in sorted(theorems, key=lambda t: (t["file_path"], t["start"])):
        for tactic in theorem["traced_tactics"]:
            for used in tactic["annotated_tactic"][1]:
                used |= homes.get(used["full_name"], nowhere)
        module = theorem["file_path"].removesuffix(".lean").replace("/", ".")
        splits[split_of(module, seed)].append(theorem)
    leandojo.write(out, files, splits, {"lean": version, "seed": seed})
    return {split: len(splits[split]) for split in leandojo.SPLITS}
