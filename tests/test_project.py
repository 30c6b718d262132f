"""The layout's rules, the built package and the README."""

import ast
import re
import shlex
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
MAY_IMPORT = {
    "mwp_core": {"mathsets"},
    "datasets/mathsets": set(),
    "diagram": {"mwp_core"},
    "geometry": {"mwp_core", "diagram", "mathsets"},
    "prover": {"mwp_core", "mathsets"},
}


@pytest.mark.parametrize("folder", MAY_IMPORT)
def test_imports_run_one_way(folder):
    imported = set()
    for path in (ROOT / folder).rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import | ast.ImportFrom):
                names = (
                    [node.module]
                    if isinstance(node, ast.ImportFrom)
                    else [a.name for a in node.names]
                )
                imported |= {name.split(".")[0] for name in names}
    others = {Path(name).name for name in MAY_IMPORT if name != folder}
    assert imported & others <= MAY_IMPORT[folder]


def test_the_base_of_the_core_does_not_import_the_word_problem_solvers():
    assert not any(b"wordproblems" in path.read_bytes() for path in ROOT.glob("mwp_core/*.py"))


def test_the_wheel_solves_by_itself_with_no_network_and_no_torch(example, tmp_path):
    source = shutil.copytree(
        ROOT, tmp_path / "source", ignore=shutil.ignore_patterns(".*", "build", "*.egg-info")
    )
    build = "from setuptools import build_meta; build_meta.build_wheel('..')"
    subprocess.run([sys.executable, "-c", build], cwd=source, check=True, capture_output=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path / "site")
    assert not (tmp_path / "site" / "datasets").exists()
    for part in (
        "prover/lean/Main.lean",
        "prover/lean/MachineMath/Server.lean",
        "prover/weights/fusion.json",
        "mathsets/lean/MiniF2F/Reals.lean",
        "mwp_core/wordproblems/knowledge.toml",
        "mwp_core/wordproblems/weights/fast-zh.safetensors",
    ):
        assert (tmp_path / "site" / part).exists()
    script = f"""
import sys
def offline(event, _):
    assert not event.startswith("socket."), event
sys.addaudithook(offline)
import geometry
print(geometry.solve({str(example)!r}, "Find x.").value)
ours = [m for n, m in sys.modules.items() if n.split(".")[0] in ("geometry", "diagram", "mwp_core")]
assert all({str(tmp_path)!r} in module.__file__ for module in ours)
assert not {{"torch", "sympy"}} & set(sys.modules)
"""
    run = subprocess.run(
        [sys.executable, "-c", script], cwd=tmp_path / "site", capture_output=True, check=True
    )
    assert float(run.stdout) == pytest.approx(6 * 3**0.5)


SHOWN = [
    found
    for page in [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
    for found in re.findall(
        r"```console\n\$ ((?:geo|prover|mwp) .*)\n([^`]*)```", page.read_text(encoding="utf-8")
    )
]


@pytest.mark.parametrize(("command", "output"), SHOWN, ids=[command for command, _ in SHOWN])
def test_the_docs_show_real_output(command, output):
    program, *arguments = shlex.split(command)
    program = Path(sys.executable).with_name(program)
    run = subprocess.run(
        [program, *arguments], cwd=ROOT, capture_output=True, encoding="utf-8", check=False
    )
    assert run.stdout == output


@pytest.mark.parametrize("page", ["README.md", "docs/api.md"])
def test_the_docs_python_runs(page):
    blocks = re.findall(
        r"```python\n(.*?)```", (ROOT / page).read_text(encoding="utf-8"), re.DOTALL
    )
    assert blocks
    subprocess.run([sys.executable, "-c", "\n".join(blocks)], cwd=ROOT, check=True)
