"""`geo prove`: its languages, its search, and what it says when there is no proof."""

import json
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image
from test_command import geo

from geometry import prove
from geometry.proving.constructions import CONSTRUCTIONS
from geometry.proving.files import read_problems
from geometry.proving.language import parse_statement
from geometry.proving.search import Search
from geometry.proving.theorem import from_statement
from mwp_core import deadline
from mwp_core.errors import InputError

EXAMPLES = Path(__file__).parent.parent / "examples"
CLASSICS = {entry.name: entry.statement for entry in read_problems(EXAMPLES / "classics.txt")}
TRIANGLE = "a b c = triangle a b c"
MIDLINE = f"{TRIANGLE}; m = midpoint m a b; n = midpoint n a c ? para m n b c"
SETTINGS = {
    "2l1c": f"{TRIANGLE}; d = circle a b c",
    "e5128": "b c = segment; a = on_tline b b c; d = on_circle c b",
}


@pytest.mark.parametrize("name", CONSTRUCTIONS)
def test_a_construction_draws_what_it_says(name):
    construction = CONSTRUCTIONS[name]
    setting = SETTINGS.get(name, f"{TRIANGLE}; d e f g = quadrangle")
    args = [
        {"n": "2"}.get(letter, point)
        for letter, point in zip(construction.given, "abcdefg", strict=False)
    ]
    new = " ".join("pqrst"[: len(construction.new)])
    theorem = from_statement(
        parse_statement(f"{setting}; {new} = {name} {' '.join(args)} ? cong p a p a")
    )
    assert theorem.refuted is None
    assert len(theorem.meaning.givens) >= len(construction.facts)


@pytest.mark.parametrize(
    "statement",
    [
        f"{TRIANGLE}; d = parallelogram a b c d ? cong a b c d",
        f"{TRIANGLE}; d = parallelogram d a b c ? contri a b c c d a",
        "a@0_0 b@4_0 c@1.5_3 = triangle; o = circle o a b c; d = on_circle d o a ? cyclic a b c d",
        "a b = segment; c = s_angle b a c 30, on_dia a b ? rconst b c a b 1/2",
        "a b = segment; c = s_angle b a c 1pi/3, on_circle a b ? aconst b c b a 60o",
        "a = free; b = lconst b a 3; c = on_tline b a b, lconst b 4 ? lconst a c 5; l2const a c 25",
        "a b c = r_triangle ? lequation 1/1 a b * a b 1/1 a c * a c -1/1 b c * b c 0",
        f"{TRIANGLE} ? aequation 1/1 a b b c 1/1 b c c a 1/1 c a a b 0o",
        f"{TRIANGLE}; d = reflect a b c ? simtrir a b c d b c",
        f"{TRIANGLE}; m = midpoint a b; n = midpoint a c ? rcompute m n b c",
        f"{TRIANGLE}; o = circle a b c | m = midpoint b c ? circle o a b c",
    ],
)
def test_both_languages_are_read(statement):
    assert prove(statement).status == "proved"


@pytest.mark.parametrize(
    "name", ["simson_line", "pappus", "pascal", "butterfly", "symmedian", "steiner_line"]
)
def test_classical_theorems(name):
    proof = prove(CLASSICS[name])
    assert proof.status == "proved"
    assert len(proof.auxiliary) == sum(step.reason == "construction" for step in proof.steps)
    assert all(use < step.id for step in proof.steps for use in step.uses)


def test_a_stalled_proof_gets_auxiliary_points():
    proof = prove(CLASSICS["isogonal_conjugate"])
    assert proof.status == "proved"
    assert proof.auxiliary[0].startswith("X₁ is the ")


def test_a_false_claim_gets_a_counterexample():
    proof = prove(f"{TRIANGLE}; m = midpoint b c ? perp a m b c")
    a, b, c, m = (complex(*proof.counterexample[name]) for name in "ABCM")
    assert (proof.status, proof.steps) == ("false", ())
    assert m == pytest.approx((b + c) / 2)
    assert abs(((m - a) / (c - b)).real) > 1e-3
    assert prove(f"{TRIANGLE}; d = parallelogram a b c ? simtrir a b c c d a").status == "false"


@pytest.mark.parametrize(
    "statement",
    [
        MIDLINE.replace("para", "perp"),
        MIDLINE.replace("para", "cong"),
        "a b = segment; c = s_angle b a c 89 ? perp a b a c",
        "a b c d = isquare ? cong a b a c",
    ],
)
def test_a_false_claim_is_not_proved_even_if_the_figure_is_not_asked(statement):
    theorem = from_statement(parse_statement(statement))
    with pytest.raises(TimeoutError), deadline.within(0.5):
        Search(theorem.meaning, theorem.goals).run()


def test_a_time_out_returns_what_was_derived():
    proof = prove(CLASSICS["schiffler"], timeout=1)
    assert proof.status == "open"
    assert any(step.reason != "given" for step in proof.steps)


@pytest.mark.parametrize(
    ("statement", "cause"),
    [
        (TRIANGLE, "no goal"),
        (f"{TRIANGLE}; m = midpiont a b ? coll a b m", "did you mean midpoint"),
        (f"{TRIANGLE}; m = midpoint a z ? coll a b m", "“z” is not a point"),
        (f"{TRIANGLE}; m = midpoint a ? coll a b m", "needs 2 points"),
        (f"{TRIANGLE}; a = free ? coll a b c", "constructed twice"),
        (f"{TRIANGLE} ? perp a b c", "needs 4 points"),
        (f"{TRIANGLE} ? perp a a b c", "AA does not name"),
        (f"{TRIANGLE}; d = on_line a b, on_pline c a b ? coll a b d", "cannot be drawn"),
        (f"{TRIANGLE}; d = midpoint a b, on_line a c ? coll a b d", "contradict"),
        ("In triangle ABC, AB = AC.", "nothing is claimed"),
        ("In triangle ABC, prove that AB = AD.", "where D is"),
        ("In triangle ABC, AB = 1, BC = 2 and AC = 9. Prove that AB = BC.", "no figure"),
    ],
)
def test_a_bad_statement_names_its_cause(statement, cause):
    proof = prove(statement)
    assert proof.status == "error"
    assert cause in proof.message


WORDS = [*"abcd=;,?|*", "triangle", "midpoint", "on_circle", "s_angle", "lequation", "coll", "aconst", "1/2", "30o", "a@1_2"]  # fmt: skip


@given(st.lists(st.sampled_from(WORDS), max_size=12))
def test_any_words_parse_or_are_refused(words):
    with suppress(InputError):
        assert parse_statement(f"{TRIANGLE}; {' '.join(words)}").goals


@settings(max_examples=60)
@given(
    st.sampled_from(sorted(CONSTRUCTIONS)), st.lists(st.sampled_from("abc"), min_size=7, max_size=7)
)
def test_degenerate_constructions_never_raise(name, points):
    construction = CONSTRUCTIONS[name]
    args = [{"n": "1"}.get(k, p) for k, p in zip(construction.given, points, strict=False)]
    new = " ".join("pqrst"[: len(construction.new)])
    proof = prove(f"{TRIANGLE}; {new} = {name} {' '.join(args)} ? coll p a b", timeout=0.3)
    assert proof.status == "proved" or proof.message


@pytest.mark.parametrize(
    ("statement", "status"),
    [
        ("In triangle ABC, M is the midpoint of BC and AB = AC. Prove that AM ⊥ BC.", "proved"),
        ("In triangle ABC, M is the midpoint of BC. Prove that AM ⊥ BC.", "false"),
        ("Prove that the diagonals of parallelogram ABCD bisect each other.", "proved"),
        ("Prove that the diagonals of parallelogram ABCD are equal.", "false"),
        ("In quadrilateral ABCD, AB = CD. Prove that ABCD is a parallelogram.", "false"),
        ("In triangle ABC, prove that if ∠B = ∠C, then AB = AC.", "proved"),
        ("In trapezoid ABCD, AB ∥ CD. Prove that AB = CD.", "false"),
        ("PA and PB are tangent to circle O at A and B. Prove that PA = PB.", "proved"),
        ("Let ABC be a triangle with incenter I. Line AI meets the circumcircle again at M. Prove that MB = MI.", "proved"),
        ("In an acute triangle ABC, D, E and F are the feet of the altitudes from A, B and C. Prove that AD bisects angle EDF.", "proved"),
        ("In triangle ABC, G is the centroid, O is the circumcenter and H is the orthocenter. Prove that O, G and H are collinear.", "proved"),
        ("In triangle ABC, the bisector of angle A meets BC at D. Show that BD/DC = AB/AC.", "proved"),
    ],
)  # fmt: skip
def test_english(statement, status):
    proof = prove(statement)
    assert proof.status == status, str(proof)


def test_a_picture_gives_its_marks(example):
    assert prove("Prove that AB = 2·BC.", example).status == "proved"
    assert prove("Prove that AC = BC.", example).status == "false"


def test_a_file_gives_a_line_for_each_problem_and_bad_ones_their_line(tmp_path):
    path = tmp_path / "problems.txt"
    text = f"\ufeffgood\r\n{MIDLINE}\r\n\r\nbad\r\n{TRIANGLE} ? parra a b b c\r\nlonely\r\n"
    path.write_bytes(text.encode())
    run = geo("prove", path, "--json")
    good, bad, lonely = map(json.loads, run.stdout.splitlines())
    assert {"id", "status", "steps", "auxiliary", "seconds"} <= good.keys()
    assert list(good["steps"][0]) == ["id", "claim", "reason", "uses", "points"]
    assert (run.returncode, good["id"], good["status"]) == (0, "good", "proved")
    assert bad["message"].startswith("line 5: there is no goal “parra”")
    assert lonely["message"].startswith("line 6")
    assert geo("prove", path, "--problem", "bad").returncode == 2
    assert len(geo("prove", path, "--json", "--jobs", 2).stdout.splitlines()) == 3


def test_one_problem_can_be_drawn_and_written_as_markdown(tmp_path):
    (tmp_path / "one.txt").write_text(MIDLINE)
    run = geo("prove", tmp_path / "one.txt", "--markdown", "--plot", tmp_path / "one.png")
    assert run.returncode == 0
    assert r"$MN \parallel  BC$" in run.stdout
    assert (215, 30, 30) in {
        colour for _, colour in Image.open(tmp_path / "one.png").getcolors(10**6)
    }
