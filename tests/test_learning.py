"""Traces, retrieval and the learned sources. Those that need an extra are skipped without it."""

import json
import shutil
import subprocess
from contextlib import contextmanager
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from test_prover import prover

from mathsets import leandojo
from mwp_core.errors import InputError
from mwp_core.language import LanguageModel
from prover import Settings, search
from prover import dojo as backend
from prover.document import Document
from prover.dojo import DojoEnvironment
from prover.environment import LeanError, ProofFinished, State
from prover.retrieval.corpus import Corpus
from prover.retrieval.finding import retrieve
from prover.retrieval.index import Index
from prover.retrieval.premises import Premise, statement
from prover.retrieval.selectors import Fusion
from prover.tactics.generator import Generator
from prover.tactics.learned import Learned, features, template
from prover.tracing import trace
from prover.training.retriever import train_retriever

STORED = Path(__file__).with_name("stored")
LIBRARY = """@[irreducible] def twice (n : Nat) := n + n
theorem twice_eq (n : Nat) : twice n = 2 * n := by
  unfold twice
  omega
theorem twice_add (a b : Nat) : twice (a + b) = twice a + twice b := by
  rw [twice_eq, twice_eq, twice_eq]
  exact Nat.mul_add 2 a b
theorem twice_even (n : Nat) : twice n % 2 = 0 := by simp [twice_eq]
"""


@pytest.fixture(scope="module")
def traces(tmp_path_factory):
    folder = tmp_path_factory.mktemp("traced")
    (folder / "Twice.lean").write_text(LIBRARY)
    (folder / "Broken.lean").write_text("example : 1 = 2 := by rfl")
    traced = trace([folder], folder / "out")
    assert (traced.theorems, traced.tactics, len(traced.failures)) == (3, 5, 1)
    return folder / "out"


def test_a_trace_is_in_leandojo_s_format_and_resumes(traces):
    step = leandojo.theorems(traces, "train")[1]["traced_tactics"][1]
    text, (used,) = step["annotated_tactic"]
    assert (text, step["state_after"]) == ("exact <a>Nat.mul_add</a> 2 a b", "no goals")
    assert (used["full_name"], used["def_path"]) == ("Nat.mul_add", "Init/Data/Nat/Basic.lean")
    before = (traces / "corpus.jsonl").read_bytes()
    assert prover("trace", traces.parent / "Twice.lean", "--out", traces).returncode == 0
    assert (traces / "corpus.jsonl").read_bytes() == before


@pytest.mark.parametrize("selector", ["fusion", "bm25", "symbols"])
def test_only_accessible_premises_are_retrieved(selector, traces):
    def names(**where):
        return [
            premise.name
            for premise, _ in retrieve("n : Nat\n⊢ twice n % 2 = 0", selector=selector, **where)
        ]

    assert "twice_even" in names(traces=traces)
    for where in ({"traces": traces}, {"file": traces.parent / "Twice.lean"}):
        found = names(theorem="twice_add", **where)
        assert not {"twice_add", "twice_even"} & set(found)
        assert "twice_eq" in found or selector == "symbols"


def test_the_fusion_learns_from_traces(traces, tmp_path):
    train_retriever(traces, tmp_path)
    example = next(e for e in Corpus(traces).examples("train") if e.ask.theorem == "twice_even")
    found = retrieve(
        example.ask.goal, traces=traces, theorem="twice_even", retriever=tmp_path, count=3
    )
    assert "twice_eq" in [premise.name for premise, _ in found]


def test_stored_formats_of_version_1_open(tmp_path):
    assert Index.load(STORED / "index-1.npz").premises == [
        Premise("t", "theorem t : 1 = 1", "M", (1, 1))
    ]
    assert Learned.load(STORED / "policy-1.npz").templates == ["omega"]
    assert 0 < Learned.load(STORED / "policy-1.npz").value(State("⊢ True")) < 1
    shutil.copy(STORED / "fusion-1.json", tmp_path / "fusion.json")
    assert Fusion.load(tmp_path).popularity == {"t": 1}
    for load in (Index.load, Learned.load):
        with pytest.raises(InputError, match="is not a"):
            load(STORED / "fusion-1.json")


def test_a_stored_policy_proves_by_itself(lean_file):
    settings = Settings(tactics=("none",), policy=STORED / "policy-1.npz", algorithm="mcts")
    assert (
        search(lean_file("example (n : Nat) : n < n + 1 := sorry"), settings=settings)[0].proof
        == "omega"
    )


@given(st.text("abh₀ :=⊢\n()[]<>/-.✝|", max_size=40))
def test_any_text_can_be_tokenised(text):
    assert len(features(text)) == 96
    assert "\n" not in template(text, text) + statement(text)
    assert len(Index.of([Premise(text, text, "M", (1, 1))]).premises) == 1


def test_expert_iteration(traces, lean_file, tmp_path):
    pytest.importorskip("torch")
    practice = lean_file("example (a b : Nat) (h : a < b) : a ≤ b ∧ a ≠ b := by sorry")
    run = prover(
        "train",
        "policy",
        "--traces",
        traces,
        "--out",
        tmp_path / "p.npz",
        "--practice",
        practice,
        "--rounds",
        1,
        "--steps",
        150,
    )
    assert "round 1: proved 1 of 1; trained on 6 states" in run.stdout, run.stderr
    assert (
        search(practice, settings=Settings(tactics=("none",), policy=tmp_path / "p.npz"))[0].status
        == "proved"
    )


def test_a_dense_encoder_is_tuned_and_used(traces, tmp_path):
    pytest.importorskip("transformers")
    small = shutil.copytree(traces, tmp_path / "small")
    own = {**leandojo.corpus(traces)[-1], "imports": []}
    (small / "corpus.jsonl").write_text(json.dumps(own))
    train_retriever(small, tmp_path / "out", "sentence-transformers/all-MiniLM-L6-v2", steps=10)
    for selector in ("dense", "fusion"):
        ((premise, _),) = retrieve(
            "n : Nat\n⊢ twice n % 2 = 0",
            traces=small,
            theorem="twice_even",
            retriever=tmp_path / "out",
            selector=selector,
            count=1,
        )
        assert premise.name == "twice_eq"


def test_a_real_generator_scores_its_tactics(lean_file, monkeypatch):
    for constant, value in (("SAMPLES", 2), ("TACTIC_TOKENS", 6), ("SHOWN", 1)):
        monkeypatch.setattr(f"prover.tactics.generator.{constant}", value)
    generator, seen = Generator(LanguageModel("google-t5/t5-small", cache=False)), []
    settings = Settings(
        tactics=(lambda query: seen.extend(generator(query)) or seen,), expansions=1
    )
    assert search(lean_file("example : 1 = 2 := sorry"), settings=settings)[0].status == "open"
    assert seen
    assert all(-1e4 < suggestion.log_probability <= 0 for suggestion in seen)


def test_a_server_is_a_source_of_tactics_and_a_failing_one_costs_one_theorem(server, lean_file):
    def say(text, _):
        goal = text.rpartition("```lean4")[2]
        return (
            (500, "")
            if "False" in goal
            else f"```lean4\n{'exact h' if 'h :' in goal else 'intro h'}\n```"
        )

    file = lean_file("example (p : Prop) : p → p := sorry\nexample : False := sorry")
    good, bad = search(file, settings=Settings(tactics=("none",), model=server.model(say)))
    assert (good.status, good.proof, bad.status) == ("proved", "intro h\nexact h", "error")
    assert "HTTP 500" in bad.message


def test_a_whole_proof_is_mended_from_leans_errors(server, lean_file):
    def say(text, _):
        proof = (
            "intro h\n  exact h"
            if "nonsense" in text
            else "exact nonsense"
            if "refused" in text
            else "sorry"
        )
        return f"Here:\n```lean4\ntheorem t (p : Prop) : p → p := by\n  {proof}\n```"

    settings = Settings(tactics=("none",), model=server.model(say), prompt="proof")
    [found] = search(lean_file("theorem t (p : Prop) : p → p := by\n  sorry"), settings=settings)
    assert (found.status, found.proof, len(server.requests)) == ("proved", "intro h\nexact h", 3)


def test_the_leandojo_back_end_on_the_real_dojo_and_its_repl(tmp_path, monkeypatch):
    """All but tracing, which LeanDojo cannot do on this Lean: its REPL is started by hand,
    and given back the streams that this Lean keeps from tactics.
    """
    monkeypatch.delenv("GITHUB_ACCESS_TOKEN", raising=False)  # with one, the import calls GitHub
    lean_dojo = pytest.importorskip("lean_dojo")
    import pexpect

    shutil.copy(Path(lean_dojo.__file__).parent / "interaction" / "Lean4Repl.lean", tmp_path)
    subprocess.run(
        ["lean", "-o", "Lean4Repl.olean", "Lean4Repl.lean"],
        cwd=tmp_path,
        check=True,
        capture_output=True,
    )
    (tmp_path / "T.lean").write_text(
        "import Lean4Repl\nset_option maxHeartbeats 0\nset_option Elab.async false\ntheorem t (a b : Nat) : a < b → a ≤ b := by\n"
        '  run_tac discard <| IO.setStdin (.ofHandle (← IO.FS.Handle.mk "/dev/stdin" .read))\n'
        '  run_tac discard <| IO.setStdout (.ofHandle (← IO.FS.Handle.mk "/dev/stdout" .write))\n'
        "  lean_dojo_repl\n  sorry\n"
    )
    monkeypatch.setenv("LEAN_PATH", str(tmp_path))

    @contextmanager
    def start():
        dojo = lean_dojo.Dojo((None, "T.lean", 1))
        dojo.proc = pexpect.spawn(
            "lean T.lean", cwd=tmp_path, timeout=60, maxread=1, encoding="utf-8", echo=False
        )
        first = json.loads(dojo._read_next_line()[0])
        yield dojo, lean_dojo.TacticState(first["tacticState"], first["sid"])
        dojo.proc.close(force=True)

    lean = DojoEnvironment(start)
    (state,) = lean.run_tac(lean.root, "intro h\nfalse_or_by_contra")
    assert isinstance(lean.run_tac(state, "rfl"), LeanError)
    assert isinstance(lean.run_tac(state, "sorry"), LeanError)
    assert lean.run_tac(state, "sleep 5000", 0.5) == LeanError("out of time")
    assert lean.run_tac(state, "omega") == ProofFinished()
    lean.close()
    (tmp_path / ".git").mkdir()
    (tmp_path / "lakefile.toml").write_text('name = "demo"')
    (tmp_path / "U.lean").write_text("theorem t (a b : Nat) : a < b → a ≤ b := by sorry")
    monkeypatch.setattr(backend, "_open", lambda *_: DojoEnvironment(start))
    (result,) = search(tmp_path / "U.lean", settings=Settings(backend="leandojo"))
    assert (result.status, result.proof) == ("proved", "omega")


def test_the_leandojo_back_end_finds_and_checks_without_our_server(lean_file):
    document = Document.read(
        lean_file("""namespace A
section
-- theorem hidden : True := sorry
theorem one (n : Nat := 1) :
    n = n := by
  sorry
end
theorem middle : True ∧ True := by
  constructor
  · sorry
  · trivial
end A
theorem two : True := sorry
theorem three : 1 = 2 := sorry
""")
    )
    names = backend.unproved(document)
    assert list(names.values()) == ["A.one", "two", "three"]
    verdicts = backend.check(
        document, names, dict(zip(names, ["rfl", "exact A.middle.1", "rfl"], strict=True))
    )
    assert [verdict.status for verdict in verdicts.values()] == [
        "proved",
        "conditional",
        "rejected",
    ]
