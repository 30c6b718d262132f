from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("quick", derandomize=True, max_examples=150, deadline=None, database=None)
settings.load_profile("quick")

ROOT = Path(__file__).parent.parent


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
