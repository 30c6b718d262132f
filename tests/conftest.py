import os
from pathlib import Path

import pytest
from hypothesis import settings

os.environ.setdefault("OMP_NUM_THREADS", "1")  # the models are tiny: more threads only wait
settings.register_profile("quick", derandomize=True, max_examples=150, deadline=None, database=None)
settings.load_profile("quick")

ROOT = Path(__file__).parent.parent


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Tests that start Lean share one worker: some count its processes, and all share its build."""
    lean = ("test_prover", "test_oracle", "test_learning", "test_project", "test_cluster")
    for item in items:
        group = "lean" if item.path.stem in lean or "prover" in item.path.parts else item.path.stem
        item.add_marker(pytest.mark.xdist_group(group))
    items.sort(key=lambda item: item.get_closest_marker("xdist_group").args != ("lean",))


@pytest.fixture
def example():
    return ROOT / "examples" / "triangle.png"


@pytest.fixture
def geometry3k():
    folder = ROOT.parent / "shared" / "data" / "geometry3k"
    if not folder.exists():
        pytest.skip("Geometry3K is not beside the checkout")
    return folder


@pytest.fixture
def lean_file(tmp_path):
    def write(text, name="Test.lean"):
        (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        return tmp_path / name

    return write


@pytest.fixture
def server(tmp_path, monkeypatch):
    from servers import Scripted

    monkeypatch.setattr("mwp_core.language.client.cache_folder", lambda: tmp_path / "replies")
    with Scripted() as running:
        yield running
        running.shutdown()
