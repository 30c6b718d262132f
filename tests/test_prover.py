"""`prover search` on a real Lean: what it proves, writes and refuses."""

import json
import os
import re
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from xml.etree import ElementTree

import psutil
import pytest

from mwp_core.errors import InputError
from prover import Settings, Suggestion, search
from prover.checking import check
from prover.document import Document
from prover.environment import LeanError, ProofFinished
from prover.proving import search_document, write_proofs
from prover.session import Session

PROVER = Path(sys.executable).with_name("prover")
BRIEF = Settings(expansions=25)
ENDLESS = "have : (List.range 900000000).foldl (· + ·) 0 = 1 := by decide +kernel"

MIXED = """def odds : Nat → Nat
  | 0 => 0
  | n + 1 => odds n + (2 * n + 1)

theorem odds_eq (n : Nat) : odds n = n ^ 2 := by
  sorry

-- sorry, says this comment
theorem term (xs ys : List Nat) : (xs ++ ys).length = ys.length + xs.length := sorry
theorem middle (a b : Int) (h : a * a + b * b = 2) : a * b ≤ 1 ∧ ∃ c, c + a = b := by
  constructor
  · sorry
  · have k : b - a + a = b := by sorry -- 𝒜
    exact ⟨_, k⟩
example (xs : List Nat) (p : Nat → Bool) : (xs.filter p).length ≤ xs.length ∧ odds 3 = 9 := by
  cases xs <;> sorry
example (𝒜 q : Prop) (h : 𝒜) : 𝒜 ∧ (q → q) := ⟨sorry, by admit⟩
example : ∀ a b : Nat, a < b → ¬ 3 ∣ b * b + 1 := by intros; sorry
"""


def prover(*args, **options):
    return subprocess.run(
        [PROVER, *map(str, args)], capture_output=True, encoding="utf-8", check=False, **options
    )


def compiles(path):
    run = subprocess.run(["lean", path], capture_output=True, encoding="utf-8", check=False)
    return run.returncode == 0 and "sorry" not in run.stdout


def test_every_kind_of_sorry_is_filled_and_no_other_byte_changes(lean_file, tmp_path):
    path = lean_file(before := MIXED.replace("\n", "\r\n").encode())
    path.chmod(0o640)
    run = prover("search", path, "--write", "--json", "--jobs", 2, "--plot", tmp_path / "tree.svg")
    results = [json.loads(line) for line in run.stdout.splitlines()]
    assert [r["status"] for r in results] == ["proved"] * 8, run.stdout + run.stderr
    assert (results[1]["theorem"], results[1]["line"], results[1]["column"]) == ("term", 9, 79)
    assert {"proof", "axioms", "depends_on", "seconds"} <= set(results[0])
    assert run.returncode == 0
    assert compiles(path)
    after = path.read_bytes()
    assert after.count(b"\n") == after.count(b"\r\n")
    kept = map(re.escape, re.split(b"sorry|admit", before))
    assert re.fullmatch(b".+?".join(kept), after, re.DOTALL)
    assert path.stat().st_mode & 0o777 == 0o640
    assert "odds_eq" in "".join(ElementTree.parse(tmp_path / "tree.svg").getroot().itertext())


def test_what_rests_on_a_gap_is_conditional_and_a_failure_shows_its_goals(lean_file):
    path = lean_file("""\ufeffaxiom big : ∀ n : Nat, n ≤ n * n
theorem wrong (n : Nat) : n + 0 = n ∧ n * n = n := by sorry
theorem uses (n : Nat) : n * n * n = n := by
  have := (wrong n).2
  sorry
theorem assumes (n : Nat) : n < n * n + 1 := by
  have := big n
  sorry
def value : Nat := sorry
""")
    wrong, uses, assumes, value = search(path, write=True, settings=BRIEF)
    assert (wrong.status, wrong.proof) == ("open", None)
    assert wrong.partial.startswith("constructor") and "sorry" in wrong.partial and wrong.goals
    assert wrong.expansions == 25
    assert (uses.status, uses.depends_on) == ("conditional", ("wrong",))
    assert (assumes.status, assumes.depends_on) == ("conditional", ("big",))
    assert value.status == "error"
    assert path.read_text().startswith("\ufeff") and path.read_text().count("sorry") == 2


def test_a_source_cannot_cheat(lean_file, tmp_path):
    cheats = [
        "sorry", "admit", "stop rfl", "apply?", "native_decide", "decide +native", "exact bad", "exact bad n", "exact later",
        "exact sorryAx _ false", "simp\ntheorem x : True := trivial", "set_option debug.skipKernelTC true in rfl",
        f'run_tac IO.FS.writeFile "{tmp_path}/ran" ""',
    ]  # fmt: skip
    path = lean_file(
        "theorem bad (n : Nat) : n = n + 1 := by sorry\ntheorem later : 1 = 2 := by sorry\n"
    )
    settings = Settings(tactics=(lambda _: [Suggestion(cheat, 0) for cheat in cheats],))
    assert [result.status for result in search(path, "bad", settings=settings)] == ["open"]
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    ("proof", "cause"),
    [
        ("native_decide", "brings in"),
        ("exact sorryAx _ false", "sorry"),
        ("exact t", "error"),
        ("rfl\n#check 1", ""),
    ],
)
def test_the_fresh_check_rejects_by_itself(proof, cause, lean_file):
    document = Document.read(
        lean_file("theorem t : 2 + 2 = 4 := by\n  sorry\ntheorem u : True := sorry\n")
    )
    with Session() as session:
        report = session.open(document)
    bad, good = (hole.gap for hole in report.holes)
    verdicts = check(document, report, {bad: proof, good: "trivial"}, Session)
    assert (verdicts[bad].status, verdicts[good].status) == ("rejected", "proved")
    assert cause in verdicts[bad].message


def test_states_outlive_a_crash_and_limits_hold(lean_file):
    document = Document.read(lean_file("example (a b : Nat) : a < b → a ≤ b ∧ True := sorry"))
    with Session(memory=2500) as session:
        lean = session.at(session.open(document).holes[0])
        first, _ = lean.run_tac(lean.root, "intro h; constructor")
        assert lean.run_tac(lean.root, "intro h\nconstructor")[0] == first
        assert "out of time" in lean.run_tac(first, "repeat skip", 0.3).error
        session.worker.process.kill()
        assert lean.run_tac(first, "omega") == ProofFinished()
        outcomes = lean.run_batch(first, [ENDLESS, 'dbg_trace "x"; fail', "omega", "simp"], 1)
        assert [type(outcome) for outcome in outcomes] == [LeanError, LeanError, ProofFinished]
        session.memory = 600
        session.worker.process.kill()
        with pytest.raises(RuntimeError, match="memory"):
            session.open(Document.read(lean_file(f"example : True := by\n  {ENDLESS}")))


def test_tied_goals_stay_together(lean_file):
    with Session() as session:
        lean = session.at(
            session.open(Document.read(lean_file("example : 1 ≤ 3 := sorry"))).holes[0]
        )
        (state,) = lean.run_tac(lean.root, "apply Nat.le_trans")
        assert state.text.count("⊢") == 3


def test_a_worker_that_is_killed_in_mid_search_loses_nothing(lean_file):
    killed = []

    def watch(*_):
        if not killed:
            killed.extend(psutil.Process().children())
            for child in killed:
                child.kill()

    results = search(
        lean_file(MIXED[: MIXED.index("-- sorry")]),
        settings=Settings(algorithm="mcts"),
        watch=watch,
    )
    assert killed
    assert results[0].status == "proved"


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL])
def test_no_lean_process_is_left_behind(how, lean_file):
    path = lean_file(f"example : True := by\n  {ENDLESS}\n  sorry")
    with subprocess.Popen([PROVER, "search", path], stderr=subprocess.DEVNULL) as process:
        servers = []
        while len(servers) < 2:
            time.sleep(0.2)
            with suppress(psutil.NoSuchProcess):  # a short-lived child may end while it is asked
                children = psutil.Process(process.pid).children()
                servers = [child for child in children if "--run" in child.cmdline()]
        time.sleep(1.5)
        process.send_signal(how)
    assert process.returncode == (130 if how == signal.SIGINT else -how)
    _, alive = psutil.wait_procs(servers, timeout=5)
    assert all(server.status() == "zombie" for server in alive)


def test_bad_input_gets_its_cause(lean_file, tmp_path):
    broken = prover("search", lean_file("theorem t : 1 = foo.bar := by sorry"))
    assert broken.returncode == 2 and "Test.lean:1:16: error" in broken.stderr
    assert (
        "UTF-8" in prover("search", lean_file("example : 1 = 1 := sorry".encode("utf-16"))).stderr
    )
    assert (
        "those that do: t"
        in prover("search", lean_file("theorem t : True := sorry"), "--theorem", "u").stderr
    )
    assert prover("search", tmp_path / "absent.lean").returncode == 2
    assert prover("search", lean_file("import Absent")).returncode == 2
    lost = prover("doctor", env={**os.environ, "PATH": "", "HOME": str(tmp_path)})
    assert lost.returncode == 1 and "elan" in lost.stdout
    assert prover("doctor").returncode == 0


def test_a_file_that_changed_meanwhile_is_not_written(lean_file):
    document, results = search_document(
        lean_file("example : True := sorry"), None, BRIEF, lambda *_: None
    )
    path = lean_file("-- newer\nexample : True := sorry")
    with pytest.raises(InputError, match="changed"):
        write_proofs(document, results)
    assert path.read_text().startswith("-- newer")


def test_a_lake_project_brings_its_imports_options_and_tactics(tmp_path):
    (tmp_path / "lakefile.toml").write_text(
        'name = "demo"\n[leanOptions]\nautoImplicit = false\n[[lean_lib]]\nname = "Demo"\n'
    )
    (tmp_path / "Demo").mkdir()
    (tmp_path / "Demo" / "Base.lean").write_text("""
@[irreducible] def Nice (n : Nat) := n = n
@[irreducible] def Fine (n : Nat) := n = n
theorem nice_double (n : Nat) : Nice (2 * n) := by unfold Nice; rfl
private theorem hidden (n : Nat) : Fine n := by unfold Fine; rfl
macro "positivity" : tactic => `(tactic| exact hidden _)
""")
    (main := tmp_path / "Demo" / "Main.lean").write_text(
        "import Demo.Base\nexample : Fine 3 := by sorry\nexample : Nice (2 * 9) ∨ False := by sorry\n"
    )
    first, second = search(main)
    assert (first.status, first.proof, second.status) == ("proved", "positivity", "proved")
    assert (
        "nice_double" in prover("retrieve", "⊢ Nice (2 * k)", "--file", main, "--count", 3).stdout
    )
    main.write_text("example (x : ℝ) : x = x := sorry\n")
    with pytest.raises(InputError, match="autoImplicit"):
        search(main)


def test_a_hidden_sorry_or_a_failing_source_costs_only_its_own_result(lean_file):
    path = lean_file("""macro "todo" : tactic => `(tactic| sorry)
theorem hidden : 1 = 2 := by todo
theorem small (n : Nat) : n < 5 := sorry
theorem outer : True := trivial where inner (m : Nat) : m = m ∧ True := sorry
example : 1 = 1 ∧ True := ⟨sorry, trivial⟩
""")

    def source(query):
        if query.place.theorem == "small":
            yield "no suggestion"
        yield from (Suggestion(tactic, 0) for tactic in ("rfl -- easy", "constructor -- both"))

    results = search(path, write=True, settings=Settings(tactics=(source,)))
    assert [result.status for result in results] == ["error", "error", "proved", "proved"]
    assert "⟨by rfl, trivial⟩" in path.read_text()
