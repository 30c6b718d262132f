"""`geo serve`: its API, and its page in Chromium."""

import base64
import json
import re
import shutil
import subprocess
import sys
import urllib.error
import urllib.request
from pathlib import Path
from xml.etree import ElementTree

import pytest
import sheets
from conftest import ROOT
from hypothesis import given
from hypothesis import strategies as st

from mwp_core import batch, mathml

EXAMPLE = ROOT / "examples" / "triangle.png"
IMAGE = base64.b64encode(EXAMPLE.read_bytes()).decode()
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]


@pytest.fixture(scope="module")
def url():
    command = [Path(sys.executable).with_name("geo"), "serve", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        yield process.stdout.readline().split()[-1]
        process.terminate()


def post(url, name, fields, **headers):
    body = fields if isinstance(fields, bytes) else json.dumps(fields).encode()
    request = urllib.request.Request(
        f"{url}api/{name}", body, {"Content-Type": "application/json"} | headers
    )
    try:
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request) as reply:
            return reply.status, json.load(reply)
    except urllib.error.HTTPError as refusal:
        return refusal.code, json.load(refusal)


def test_it_listens_on_loopback_and_solves(url):
    code, reply = post(
        url, "solve", {"image": IMAGE, "question": "Find x.", "choices": ["6", "6√3"]}
    )
    assert url.startswith("http://127.0.0.1:")
    assert (code, reply["exact"], reply["choice"]) == (200, "6√3", "B")
    assert sorted(reply["figure"]["points"]) == ["A", "B", "C"]
    assert reply["figure"]["steps"][2]["segments"] == [["A", "B"]]


@pytest.mark.parametrize(
    ("fields", "headers", "code", "cause"),
    [
        (b"{", {}, 400, "not valid JSON"),
        ({}, {}, 400, "needs"),
        ({"image": str(EXAMPLE), "question": "Find x."}, {}, 400, "base64|not a PNG"),
        ({"image": 5}, {}, 400, "base64"),
        ({"image": IMAGE, "question": 5}, {}, 400, "string"),
        ({"image": IMAGE, "box": [0.5, 0, 0.2, 1]}, {}, 400, "box"),
        ({"image": IMAGE, "page": "2"}, {}, 400, "page"),
        ({"question": "x" * 2001}, {}, 400, "limit"),
        (b" " * 30_000_001, {}, 413, "30 MB"),
        ({"question": "Find x."}, {"Content-Type": "text/plain"}, 415, "application/json"),
        ({"question": "Find x."}, {"Host": "another.example"}, 403, "localhost"),
    ],
    ids=range(11),
)
def test_a_bad_request_is_refused_with_its_cause(url, fields, headers, code, cause):
    found, reply = post(url, "solve", fields, **headers)
    assert (found, reply["status"]) == (code, "error")
    assert re.search(cause, reply["message"])


def test_a_resident_worker_outlives_a_task_that_overruns():
    import time

    worker = batch.Resident(time.sleep)
    assert worker(30, 0.1).timed_out
    assert worker(0, 5) is None
    worker.close()


@given(st.text("AB<>&\"'/√^()²₁· 12x∠°sin", max_size=20))
def test_any_text_is_set_as_mathml_and_nothing_else(text):
    tags = {node.tag for node in ElementTree.fromstring(f"<p>{mathml.html(text)}</p>").iter()}
    assert tags <= {"p", "math", "mi", "mn", "mo", "mrow", "mfrac", "msqrt", "msup", "msub"}


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    if not (program := shutil.which("chromium") or shutil.which("google-chrome")):
        pytest.skip("Chromium is not on PATH")
    camera = ["--use-fake-device-for-media-stream", "--use-fake-ui-for-media-stream"]
    with sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=program, args=[*QUIET, *camera])


@pytest.fixture
def page(browser, url):
    """At a phone's width. It must ask nothing of any other server, and raise no error."""
    page, faults = browser.new_page(viewport={"width": 375, "height": 740}), []
    page.on("pageerror", faults.append)
    page.on("request", lambda r: r.url.startswith((url, "data:", "blob:")) or faults.append(r.url))
    page.goto(url)
    yield page
    assert not faults
    assert page.evaluate("document.documentElement.scrollWidth") <= 375
    page.close()


def _solved(page, text):
    page.locator(".answer, .none").filter(has_text=text).wait_for()


def test_a_picture_is_solved_lit_up_corrected_and_solved_again(page):
    page.set_input_files("#file", EXAMPLE)
    page.wait_for_selector("#frame")
    page.fill("#question", "Find BC.")
    page.click("#solve")
    _solved(page, "BC = 6")
    page.locator("#result ol li").nth(1).hover()
    assert page.locator("#lit line").count() == 2
    page.locator("#facts input").nth(1).fill("AB = 20")
    page.click("#again")
    _solved(page, "BC = 10")
    page.locator("#facts button").first.click()
    _solved(page, "400")
    page.fill("#extra", "<img src=x onerror=alert(1)>")
    page.click("#again")
    _solved(page, "error")
    assert page.locator("#result img").count() == 0
    page.click("#reset")
    _solved(page, "BC = 6")


@pytest.mark.parametrize(
    "event",
    ["new DragEvent('drop', {dataTransfer: d})", "new ClipboardEvent('paste', {clipboardData: d})"],
)
def test_a_picture_can_be_dropped_or_pasted(page, event):
    page.evaluate(
        "image => { const d = new DataTransfer(), bytes = Uint8Array.from(atob(image), c => c.charCodeAt(0));"
        f" d.items.add(new File([bytes], 'a.png')); document.dispatchEvent({event}); }}",
        IMAGE,
    )
    page.wait_for_selector("#frame")
    assert page.is_enabled("#key")


def test_a_picture_can_be_photographed(page):
    page.click("#camera")
    page.wait_for_function("() => document.getElementById('camera-view').videoWidth")
    page.click("#camera")
    page.wait_for_selector("#frame")
    assert page.is_hidden("#camera-view")


def test_a_box_picks_one_problem_of_a_worksheet_and_the_key_has_all(page):
    page.set_input_files(
        "#file",
        {"name": "a.pdf", "mimeType": "application/pdf", "buffer": sheets.pdf(sheets.mixed())},
    )
    page.wait_for_selector("#frame")
    page.click("#solve")
    page.locator("#status").filter(has_text="several problems").wait_for()
    page.locator("#frame").scroll_into_view_if_needed()
    edges = page.locator("#frame").bounding_box()
    for (x, y), press in (((0.05, 0.14), page.mouse.down), ((0.6, 0.35), page.mouse.up)):
        page.mouse.move(edges["x"] + x * edges["width"], edges["y"] + y * edges["height"])
        press()
    page.click("#solve")
    _solved(page, "= 5")
    page.click("#key")
    page.frame_locator("#key-view").locator("section").nth(4).wait_for()
