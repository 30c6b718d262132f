"""The prover on Lean's own Init and Std, beside its peers.

    python datasets/stdlib.py theorems TRACES [--split test] [--count 300] [--timeout 10]
    python datasets/stdlib.py retrieval TRACES [--split test] [--retriever FOLDER]

TRACES is from `prover trace` on the toolchain's sources. The peer for retrieval is `bm25s`, which
must be installed. The round trip beside `leanclient`, which speed.py runs, is here too.
"""

import json
import re
import subprocess
import tempfile
import time
from collections import defaultdict
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path
from random import Random
from statistics import mean
from typing import Any

import click
from recording import REPORT, Table, table

# isort: split
import numpy as np

from mathsets.leandojo import Record
from mwp_core.results import ResultFile
from prover.document import Document
from prover.environment import ProofFinished
from prover.pool import Pool
from prover.proving import Job
from prover.retrieval.corpus import Corpus, read_theorems, recall
from prover.retrieval.selectors import Selector
from prover.session import Session
from prover.settings import Settings
from prover.toolchain import toolchain_at

PEERS = ("simp_all", "exact?", "grind")
HIDDEN = "_copy."  # a name with this in it is no premise for any other theorem
PATH = click.Path(path_type=Path)
TRACES = click.argument("traces", type=PATH)
SPLIT = click.option("--split", default="test")


@click.group()
def main() -> None:
    pass


def _copy(source: str) -> str | None:
    """A theorem with a tactic proof, without that proof and without its attributes."""
    source = re.sub(r"/-.*?-/|@\[(?:[^\[\]]|\[[^\]]*\])*\]", "", source, flags=re.DOTALL).lstrip()
    for found in re.finditer(r":=\s*by\b", source):
        head = source[: found.start()]
        if head.count("(") == head.count(")") and not source.startswith("mutual"):
            head, named = re.subn(
                r"\b(theorem\s+(?:[^\s.]+\.(?!\{))*)", rf"\1{HIDDEN}", head, count=1
            )
            return f"{head}:= by sorry\n" if named else None
    return None


@main.command()
@TRACES
@SPLIT
@click.option("--count", default=300)
@click.option("--timeout", default=10.0)
@click.option("--algorithm", default="best-first")
@click.option("--policy", type=PATH)
@click.option("--jobs", default=1)
@click.option("--out", type=PATH, required=True)
@REPORT
def theorems(traces: Path, split: str, count: int, out: Path, **chosen: Any) -> None:
    """Each theorem is stated again just before itself, so that only what is earlier can be used."""
    home, settings = toolchain_at(Path.cwd()).sources[-1], Settings(**chosen)
    documents: dict[str, Document] = {}
    drawn: dict[str, list[tuple[int, str]]] = defaultdict(list)
    everything = read_theorems(traces, split)
    for theorem in Random(0).sample(everything, len(everything)):
        path = theorem["file_path"]
        document = documents[path] = documents.get(path) or Document.read(home / path)
        start, end = ([line, column - 1] for line, column in (theorem["start"], theorem["end"]))
        if (copy := _copy(document.within([start, end]))) and sum(map(len, drawn.values())) < count:
            drawn[path].append((document.offset(start), copy))

    def run(session: Session, path: str) -> list[Record]:
        copies = sorted(drawn[path], reverse=True)
        while True:
            text = documents[path].text
            for offset, copy in copies:
                text = text[:offset] + copy + text[offset:]
            report = session.open(document := replace(documents[path], text=text))
            if not report.errors:
                break
            # A copy that was cut at the wrong `:= by` counts as not proved, for both sides.
            end = document.offset([int(re.findall(r":(\d+):\d+:", report.errors[0])[0]) + 1, 0])
            copies.remove(next(each for each in copies if text.index(each[1]) < end))
        holes = [replace(hole, theorem=hole.theorem.replace(HIDDEN, "")) for hole in report.holes]
        job, peers = Job(document, report, settings, pool), []
        for lean in map(session.at, holes):
            peers.append(ProofFinished() in lean.run_batch(lean.root, PEERS, settings.timeout))
        results = job.conclude([job.attempt(session, hole) for hole in holes])
        return [
            {**r.as_json(), "file": path, "peers": p} for r, p in zip(results, peers, strict=True)
        ]

    kept = ResultFile(
        out, {"split": split, "count": count, **json.loads(json.dumps(chosen, default=str))}
    )
    with Pool(settings.threads) as pool:
        for records in pool.map(run, sorted(set(drawn) - {record["file"] for record in kept})):
            for record in records:
                kept.add(record)
    ours, theirs = sum(r["status"] == "proved" for r in kept), sum(r["peers"] for r in kept)
    with table("theorems") as rows:
        rows.share("ours", "proved", 100 * ours / count, count)
        rows.share(", ".join(PEERS), "proved", 100 * theirs / count, count)


@main.command()
@TRACES
@SPLIT
@click.option("--retriever", type=PATH)
@click.option("--limit", default=2000)
@REPORT
def retrieval(traces: Path, split: str, retriever: Path | None, limit: int) -> None:
    """R@10 over the accessible premises. The peer indexes the same names and statements."""
    import bm25s

    corpus, peer = Corpus(traces), bm25s.BM25()
    examples, shares = list(corpus.examples(split, limit)), []
    peer.index(
        bm25s.tokenize([f"{p.name} {p.code}" for p in corpus.premises], show_progress=False),
        show_progress=False,
    )
    for example in examples:
        (tokens,) = bm25s.tokenize([example.ask.goal], return_ids=False, show_progress=False)
        scores = np.where(example.ask.accessible, peer.get_scores(tokens) if tokens else 0, -1)
        shares.append(np.isin(example.used, np.argsort(-scores)[:10]).mean())
    selectors = {name: Selector(name) for name in ("bm25", "symbols", "fusion")}
    if retriever:
        selectors |= {
            "dense": Selector("dense", retriever),
            "with dense": Selector("fusion", retriever),
        }
    with table("retrieval") as rows:
        rows.share("bm25s", "R@10", 100 * mean(shares), len(examples))
        for name, selector in selectors.items():
            found = recall(examples, corpus.index(selector), selector)
            rows.share(name, "R@10", found, len(examples))


def round_trips(rows: Table) -> None:
    """From sending one cheap tactic to having the goal that it leaves."""
    text = "theorem t (a b : Nat) : ∀ n, a + n = b + n → a = b := by\n  sorry\n"
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(["lake", "init", "Trip", "lib"], cwd=folder, check=True, capture_output=True)
        (path := Path(folder, "Trip.lean")).write_text(text, encoding="utf-8")
        ours, theirs = [], []
        with Session() as session:
            lean = session.at(session.open_valid(Document.read(path)).holes[0])
            for n in range(300):
                start = time.perf_counter()
                assert f"x{n}" in repr(lean.run_tac(lean.root, f"intro x{n}"))
                ours.append(time.perf_counter() - start)
        rows.times("a cheap tactic's round trip", "wall", ours[1:])
        if not find_spec("leanclient"):
            return
        import leanclient

        client = leanclient.LeanLSPClient(folder, initial_build=False)
        client.open_file("Trip.lean")
        for n in range(300):
            start = time.perf_counter()
            client.update_file(
                "Trip.lean", [leanclient.DocumentContentChange(f"  intro x{n}\n", [1, 0], [2, 0])]
            )
            assert f"x{n}" in repr(client.get_goal("Trip.lean", 1, len(f"  intro x{n}")))
            theirs.append(time.perf_counter() - start)
        client.close()
    rows.times("peer: leanclient", "wall", theirs[1:])


if __name__ == "__main__":
    main()
