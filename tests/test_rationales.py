"""A model's geometry: its rationales, the literals that it reads, and its tuning."""

import json
import re
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import geometry
from diagram.parser import learned
from geometry import Method
from geometry.generation.problems import generate, write_problems
from geometry.literals import from_forms
from geometry.posing import Posed
from geometry.rationales import conversations
from geometry.rationales.checking import check_claims

PROBLEM = "In triangle ABC, ∠C = 90°, ∠A = 30°, AB = 12, and D is the midpoint of AB. E is on AC. Find AC."


@pytest.fixture(scope="module")
def finding():
    return Posed(PROBLEM, (), from_forms(())).settle().finding


@pytest.mark.parametrize(
    ("text", "verdict"),
    [
        ("BC = 6", "confirmed"),
        ("Since the sides match, **CD** = AB/2 = 12 ÷ 2 = 6 cm.", "confirmed"),
        (r"\( m\angle ABC = 180^\circ - 90^\circ - 30^\circ = 60^\circ \)", "confirmed"),
        ("the measure of angle BDC is 60 degrees", "confirmed"),
        (r"AC = 6\sqrt{3} \approx 10.39", "confirmed"),
        ("the area of triangle ABC is approximately 31.2", "confirmed"),
        ("sin A = 1/2", "confirmed"),
        ("BC = 7", "refuted"),
        ("Thus angle ABC equals 61°.", "refuted"),
        ("BC = 12/2 = 5", "refuted"),
        ("BC = 12/3 = 6", "refuted"),
        ("180 - 120 = 50", "refuted"),
        ("AC ≈ 10.9", "refuted"),
        ("AC : BC = 2 : 1", "refuted"),
        ("the perimeter of △BCD is 20", "refuted"),
        ("AE = 4", "unchecked"),
        ("PQ = 4", "unchecked"),
        ("If BC = 7, all is lost", "unchecked"),
        ("BC is not 7", "unchecked"),
        ("∠D = 100°", "unchecked"),
    ],
)
def test_a_claim_gets_its_verdict(finding, text, verdict):
    assert [claim.verdict for claim in check_claims(text, finding)] == [verdict]


@pytest.mark.parametrize(
    "text",
    [
        "half of AB is 6",
        r"$AC^2 = 108 \Rightarrow AC = 6\sqrt{3}$",
        r"$AB = 12 \quad BC = 6$",
        r"AC = 12\,\cos\frac{\pi}{6} = 6\sqrt{3}",
        "The area is A = 18√3",
        "**Step 1** - BC = 6.",
        "12 divided by 2 = 6",
        "twice BC is 12",
        "The sum of AD and BC is 12",
        "the square of BC is 36",
        "∠A = π/6",
        "BC is 6 less than AB",
        "AB is 2 times BC",
        "AC = 12 × 0.866 = 10.4",
        "AC = 6 × 1.73 = 10.38",
        "∠A and ∠B are 90° together",
        "AC = 10 to the nearest whole number",
        "BC is 50% of AB",
        "The angle opposite BC is 30°",
        "the side opposite ∠A is 6",
        "cos 30° = 0.87",
    ],
)
def test_no_true_claim_is_refuted(finding, text):
    assert "refuted" not in [claim.verdict for claim in check_claims(text, finding)]


@given(
    st.lists(
        st.sampled_from([*"AB∠C=/()√^0159., \n", "area of ", "is ", "arc ", "\\frac", "sin ", "x"]),
        max_size=14,
    )
)
def test_any_text_can_be_checked(finding, pieces):
    assert {c.verdict for c in check_claims("".join(pieces), finding)} <= {
        "confirmed",
        "refuted",
        "unchecked",
    }


@pytest.mark.parametrize("seed", range(12))
def test_a_generated_rationale_stands_and_falls_with_its_numbers(seed):
    made = generate(np.random.default_rng(seed))
    text = conversations.rationale(made.result)
    assert "refuted" not in [claim.verdict for claim in check_claims(text, made.finding)]
    wrong = f"{made.result.answers[0].goal} = {made.result.value * 1.2:.2f}"
    assert [claim.verdict for claim in check_claims(wrong, made.finding)] == ["refuted"]


def _vlm(server, image, said, question="Find x."):
    return geometry.solve(image, question, ["6", "6√3"], method=Method("vlm", server.model(said)))


def test_a_confirmed_answer_comes_with_its_marked_rationale(server, example):
    result = _vlm(server, example, "BC = 5, so x = 10.39.\nAnswer: 10.39")
    assert (result.status, result.check, result.exact, result.choice) == (
        "solved",
        "confirmed",
        "6√3",
        "B",
    )
    assert [claim.verdict for claim in result.claims] == ["refuted", "confirmed", "confirmed"]
    assert "BC = 5  [refuted: it is 6]" in str(result)
    assert server.requests[0][1]["messages"][0]["content"][0]["type"] == "image_url"


@pytest.mark.parametrize(
    ("question", "said", "check"),
    [
        ("Find BC and x.", "Answer: BC = 9, x = 6", "refuted"),
        ("Find x and BC.", r"Answer: $BC = 6$, $x = 6\sqrt{3}$", "confirmed"),
        ("Find x and BC.", "Answer: 6√3", None),
        ("Find BC.", "Answer: 8, since half of AB is 6.", "refuted"),
        ("Find x.", "**Answer:**\n\\[\nx = 6√3\n\\] (approximately 10.39)", "confirmed"),
        ("Find x.", "Therefore, the value of x is 6√3.", "confirmed"),
        ("In square PQRS, PQ = 10 cm. Find QR.", "Answer: 10 ft", "refuted"),
        ("In square PQRS, PQ = 10 cm. Find QR.", "Answer: 0.1 m", "confirmed"),
    ],
)
def test_the_answer_that_is_checked_is_the_one_that_the_model_gave(
    server, example, question, said, check
):
    method = Method("vlm", server.model(said))
    result = (
        geometry.solve_forms(question=question, method=method)
        if "PQ" in question
        else geometry.solve(example, question, method=method)
    )
    assert result.check == check


def test_a_refuted_answer_is_never_given(server, example):
    result = _vlm(server, example, "Answer: x = 6")
    assert (result.check, result.value, result.choice, result.answers) == (
        "refuted",
        None,
        None,
        (),
    )


def test_an_answer_that_cannot_be_checked_says_so(server, example):
    story = "A cat walks along the longest side. How far does it go?"
    result = _vlm(server, example, "Answer: 12", story)
    assert (result.status, result.value, result.verified, result.check) == (
        "assumed",
        12,
        "none",
        "unchecked",
    )
    assert _vlm(server, example, "3 + 4 = 12. Answer: 12", story).value is None


@pytest.mark.parametrize(
    ("said", "cause"),
    [("A nice picture.", "no answer"), ("Answer: 1…", "cut short"), ((500, ""), "HTTP 500")],
)
def test_a_reply_with_no_answer_is_an_error(server, example, said, cause):
    result = _vlm(server, example, said)
    assert result.status == "error"
    assert cause in result.message


def test_a_models_text_stays_text_in_html(server, example):
    page = _vlm(
        server, example, "<script>alert(1)</script> AB = 12 <img src=x>\nAnswer: 3"
    )._repr_html_()
    assert not re.search("<script|<img", page)


LADDER = "A ladder 13 m long leans on a wall, with its foot 5 m out. How high does it reach?"
FORMS = "Equals(LengthOf(Line(A, B)), 13)\nEquals(LengthOf(Line(B, C)), 5)\nPerpendicular(Line(A, C), Line(C, B))"


def _ladder(server, forms):
    model = server.model(
        lambda text, _: forms if text.endswith("out.") else "Find(LengthOf(Line(A, C)))"
    )
    return geometry.solve_forms(question=LADDER, method=Method(model=model))


def test_a_model_reads_what_the_parser_cannot(server):
    result = _ladder(server, f"```\n{FORMS}\n```")
    assert (result.status, result.exact, result.verified) == ("assumed", "12", "derivation")
    assert result.assumptions[0].startswith("the model read “A ladder")


@pytest.mark.parametrize(
    ("forms", "cause"),
    [
        (FORMS.replace("13", "12"), "wrong about 12"),
        (FORMS.partition("\n")[2], "wrong about 13"),
        (FORMS + "\nLeansOn(A, B)", "not a known predicate"),
        ("It is 12.", "not a few logic forms"),
        ((503, ""), "HTTP 503"),
    ],
)
def test_a_models_reading_is_validated(server, forms, cause):
    result = _ladder(server, forms)
    assert (result.status, result.value) == ("error", None)
    assert cause in result.message


def test_a_model_is_not_asked_about_what_is_solved(server, example):
    assert (
        geometry.solve(example, "Find x.", method=Method(model=server.model(""))).status == "solved"
    )
    assert not server.requests


@pytest.mark.parametrize(
    ("said", "value"),
    [
        ("Equals(LengthOf(Line(A, B)), 12)", pytest.approx(6 * 3**0.5)),
        ("Equals(LengthOf(Line(A, B)), 14)\nParallel(Line(A, B), Line(B, C))", None),
        ("Equals(LengthOf(Line(A, Q)), 12)", None),
    ],
)
def test_a_model_may_add_only_what_the_picture_supports(server, example, said, value):
    def parser(picture):
        """It cannot tell what the 12 belongs to."""
        figure = learned(picture)
        twelve = next(label for label in figure.labels if label.readings[0].text.spelling == "12")
        lost = replace(twelve, readings=(replace(twelve.readings[0], target=None),))
        return replace(
            figure, labels=tuple(lost if each is twelve else each for each in figure.labels)
        )

    result = geometry.solve(
        example, "Find x.", parser=parser, method=Method(model=server.model(said))
    )
    assert result.value == value
    assert value is None or result.assumptions == ("the model read in the picture: AB = 12",)


def test_conversations_are_written_and_a_model_is_tuned_on_them(tmp_path, monkeypatch):
    import transformers as tf

    from geometry.rationales import tuning
    from mwp_core.language import LanguageModel, Message

    data, base, name = tmp_path / "data", tmp_path / "base", "HuggingFaceTB/SmolVLM-256M-Instruct"
    write_problems(data, 5, llava=True)
    [first, *_] = json.loads((data / "instructions.json").read_bytes())
    assert [turn["from"] for turn in first["conversations"]] == ["human", "gpt"]
    assert first["conversations"][0]["value"].startswith("<image>\n")
    config = tf.AutoConfig.from_pretrained(name)  # the real architecture and processor, but tiny
    for part in (config.text_config, config.vision_config):
        part.update(
            {
                "num_hidden_layers": 1,
                "hidden_size": 24,
                "intermediate_size": 24,
                "num_attention_heads": 3,
            }
        )
    tf.AutoModelForImageTextToText.from_config(config).save_pretrained(base)
    tf.AutoProcessor.from_pretrained(name).save_pretrained(base)
    monkeypatch.setattr(tuning, "LONGEST", 4)
    report = tuning.train(data, str(base), tmp_path / "out", steps=3, held_out=1)
    assert report.after.rationale_loss < report.before.rationale_loss
    tuned = LanguageModel(str(tmp_path / "out"), tokens=2, cache=False)
    assert len(tuned.ask([Message("Find x.", ((data / "0.png").read_bytes(),))])) == 1
