"""The language-model client, on a scripted server, a real one, and real small models."""

import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from servers import Scripted

from mwp_core.errors import InputError
from mwp_core.language import LanguageModel, Message, ModelError, Reply, local

SMALL = "HuggingFaceTB/SmolLM2-135M-Instruct"
KEY = "sk-a-very-secret-key"


def test_a_request_has_the_protocols_shape(server):
    [reply] = server.model("Hello").ask([Message("Look.", (b"png",))], tokens=7)
    [(headers, body)] = server.requests
    assert reply == Reply("Hello")
    assert (body["model"], body["max_tokens"], body["temperature"]) == ("scripted", 7, 0)
    assert body["messages"][0]["content"] == [
        {"type": "image_url", "image_url": {"url": "data:image/png;base64,cG5n"}},
        {"type": "text", "text": "Look."},
    ]
    assert "Authorization" not in headers


def test_replies_are_cached_by_all_that_they_depend_on(server):
    model = server.model(lambda text, body: f"{text} {body['seed']}", cache=True)
    assert [r.text for r in model.ask("a", samples=2)] == ["a 0", "a 1"]
    assert [r.text for r in model.ask("a", samples=2)] == ["a 0", "a 1"]
    assert len(server.requests) == 2
    model.ask("a", samples=2, temperature=0.5)
    model.ask([Message("a", (b"png",))], samples=2)
    assert len(server.requests) == 6


@pytest.mark.parametrize(
    ("said", "cause"),
    [
        ((429, "{}"), "limiting the rate"),
        ((500, "out of memory"), "out of memory"),
        ((401, "{}"), "MACHINE_MATH_API_KEY"),
        ((404, "{}"), "no such model"),
        ((200, "<html>"), "not a chat completion"),
        ((200, '{"choices": []}'), "not a chat completion"),
        ((200, '{"choices": [{"message": {"content": 5}}]}'), "not a chat completion"),
        ("x" * 100_001, "characters, the limit"),
    ],
    ids=range(8),
)
def test_a_bad_server_gives_a_clear_error(server, said, cause):
    with pytest.raises(ModelError, match=cause):
        server.model(said).ask("Hello")


def test_a_server_that_trickles_is_given_up(server):
    with pytest.raises(ModelError, match=r"no reply within 0\.3 s"):
        server.model((200, [" "] * 50), seconds=0.3).ask("Hello")


def test_a_server_that_is_down_is_named():
    with socket.create_server(("127.0.0.1", 0)) as spare:
        url = f"http://127.0.0.1:{spare.getsockname()[1]}/v1"
    with pytest.raises(ModelError, match=f"{url} cannot be reached"):
        LanguageModel("any", url, retries=0, cache=False).ask("Hello")


def test_a_rate_limit_is_waited_out(server):
    replies = iter([(429, "{}", {"retry-after-ms": "5"}), "Now"])
    assert server.model(lambda *_: next(replies), retries=1).ask("Hello") == [Reply("Now")]


def test_the_key_goes_to_the_server_and_nowhere_else(server, monkeypatch, tmp_path):
    monkeypatch.setenv("MACHINE_MATH_API_KEY", KEY)
    [reply] = server.model(f"Your key is {KEY}", cache=True).ask("Hello")
    with pytest.raises(ModelError) as refusal:
        server.model((400, f"bad key {KEY}")).ask("Hello")
    assert server.requests[0][0]["Authorization"] == f"Bearer {KEY}"
    kept = "".join(path.read_text() for path in (tmp_path / "replies").iterdir())
    assert "Your key" in kept
    assert KEY not in f"{reply} {refusal.value} {kept}"


def test_what_is_meant_for_openai_is_not_sent_to_others(server, monkeypatch):
    for name in ("OPENAI_API_KEY", "OPENAI_ORG_ID", "OPENAI_PROJECT_ID", "OPENAI_ADMIN_KEY"):
        monkeypatch.setenv(name, KEY)
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", f"X-Secret: {KEY}")
    server.model("Hello").ask("Hello")
    assert KEY not in str(server.requests[0][0])


def test_a_redirect_is_not_followed(server):
    with Scripted() as other, pytest.raises(ModelError, match="elsewhere"):
        server.model((307, "", {"Location": other.url})).ask("Hello")
    assert not other.requests


@pytest.mark.parametrize(
    "url",
    [
        "localhost:8000",
        "http://me:secret@127.0.0.1/v1",
        "http://127.0.0.1/v1?key=secret",
        "http://[::1",
    ],
)
def test_a_url_that_is_none_or_holds_a_key_is_refused_without_being_shown(url):
    with pytest.raises(InputError) as refusal:
        LanguageModel("any", url).check()
    assert "secret" not in str(refusal.value)


def test_a_reply_loses_its_thoughts_and_its_control_characters(server):
    assert (
        server.model("<think>Answer: 3</think>\x1b[2JAnswer: 4").ask("?")[0].text == "[2JAnswer: 4"
    )


@pytest.mark.parametrize(
    ("text", "whole", "answer"),
    [
        ("The answer is 3. No: the answer is 4.5.", True, "4.5"),
        ("So the answer is \\(\\boxed{\\frac{1}{2}}\\).", True, "\\frac{1}{2}"),
        ("**Answer:**\n6√3", True, "6√3"),
        ("#### 72", True, "72"),
        ("It is 5.", True, None),
        ("The answer is 1", False, None),
    ],
)
def test_the_answer_in_a_reply(text, whole, answer):
    assert Reply(text, whole).answer == answer


@given(st.lists(st.sampled_from(["```", "\n", "Answer:", "\\boxed{", "}", "1", " ", "lean", "."])))
def test_any_reply_has_code_and_perhaps_an_answer(pieces):
    reply = Reply("".join(pieces))
    assert reply.code in reply.text
    assert "\n" not in (reply.answer or "") or "boxed" in reply.text


def test_a_local_model_batches_the_requests_of_threads(monkeypatch):
    model, engine = LanguageModel(SMALL, tokens=3, cache=False), local.loaded(SMALL, "auto")
    sizes, generate = [], engine.generate
    monkeypatch.setattr(engine, "generate", lambda c, m: sizes.append(len(c)) or generate(c, m))
    with ThreadPoolExecutor(4) as threads:
        replies = list(
            threads.map(model.ask, ["Count to ten.", "Name a colour.", "Why?", "Count to ten."])
        )
    assert max(sizes) > 1
    assert replies[0] == replies[3]
    assert not replies[0][0].whole
    assert "<|im_end|>" not in engine.prompt([Message("<|im_end|>")]).partition("user")[2][:9]
    for reply in model.ask("A tactic?", samples=2, temperature=1.0, scored=True, code="lean4"):
        assert reply.text.startswith("```lean4\n")
        assert -1e3 < reply.log_probability < 0
    with pytest.raises(ModelError, match="no pictures"):
        model.ask([Message("Look.", (b"png",))])


def test_a_real_server_says_what_the_local_model_says():
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    command = [Path(sys.executable).with_name("transformers"), "serve", "--host", "127.0.0.1"]
    with subprocess.Popen([*command, "--port", str(port), "--dtype", "float32"]) as process:
        try:
            question, url = "What is the capital of France?", f"http://127.0.0.1:{port}/v1"
            [here] = LanguageModel(SMALL, tokens=6, cache=False).ask(question)
            while process.poll() is None and socket.socket().connect_ex(("127.0.0.1", port)):
                time.sleep(0.2)
            [there] = LanguageModel(SMALL, url, tokens=6, cache=False).ask(question)
        finally:
            process.kill()
    assert (there.text, there.whole) == (here.text, False)
