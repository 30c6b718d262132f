"""Finds Lean for a file, as the file's Lake project or the PATH has it, and builds for it."""

import hashlib
import json
import os
import shutil
import subprocess
import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import platformdirs

from mwp_core.errors import InputError

SERVER = Path(__file__).with_name("lean")
SERVER_MODULES = tuple(f"MachineMath.{name}" for name in ("Goals", "Tactics", "Files", "Server"))
INSTALL = (
    "install it with elan (https://lean-lang.org/install), or from conda-forge "
    "(micromamba create -n lean -c conda-forge lean4), and put it on PATH"
)


def cache_folder() -> Path:
    return platformdirs.user_cache_path("machine-math", ensure_exists=True)


@dataclass(frozen=True)
class Toolchain:
    """One Lean, with the folders in which it finds compiled modules and their sources."""

    prefix: Path
    version: str
    project: Path | None = None
    libraries: tuple[Path, ...] = ()
    sources: tuple[Path, ...] = ()

    @property
    def lean(self) -> str:
        return str(self.prefix / "bin" / "lean")

    @property
    def environment(self) -> dict[str, str]:
        return {**os.environ, "LEAN_PATH": os.pathsep.join(map(str, self.libraries))}

    def including(self, folder: Path, modules: Sequence[str]) -> "Toolchain":
        """With these modules importable. They are compiled, in order, once for each Lean."""
        files = [folder.joinpath(*name.split(".")).with_suffix(".lean") for name in modules]
        digest = hashlib.sha256(b"".join([self.version.encode(), *map(Path.read_bytes, files)]))
        built = cache_folder() / "lean" / digest.hexdigest()[:16]
        if not built.exists():
            built.parent.mkdir(exist_ok=True)
            with tempfile.TemporaryDirectory(dir=built.parent) as scratch:
                work = replace(self, libraries=(Path(scratch, "lib"),))
                for file in files:
                    out = work.libraries[0] / file.relative_to(folder).with_suffix(".olean")
                    out.parent.mkdir(parents=True, exist_ok=True)
                    _output([self.lean, "-o", str(out), str(file)], folder, work.environment)
                try:
                    work.libraries[0].rename(built)
                except OSError:  # another process has just built the same
                    if not built.exists():
                        raise
        return replace(self, libraries=(*self.libraries, built), sources=(*self.sources, folder))

    def module_of(self, path: Path) -> str:
        homes = [folder for folder in self.sources if path.is_relative_to(folder)]
        inner = path.relative_to(max(homes, key=lambda home: len(home.parts), default=path.parent))
        return ".".join(inner.with_suffix("").parts)

    def source_of(self, module: str) -> Path | None:
        parts = module.replace("«", "").replace("»", "").replace(".", "/") + ".lean"
        return next((home / parts for home in self.sources if (home / parts).exists()), None)

    def prepare(self, path: Path) -> dict[str, str]:
        """Build the file's imports, as an editor would, and return its project's Lean options."""
        if not self.project:
            return {}
        reply = json.loads(_output([_find("lake"), "setup-file", str(path)], self.project))
        options = reply.get("options") or reply.get("setupOptions") or {}
        return {name: v if isinstance(v, str) else json.dumps(v) for name, v in options.items()}


@cache
def toolchain_at(folder: Path) -> Toolchain:
    """Raises InputError, with what to do, if there is no Lean."""
    prefix = Path(_output([_find("lean"), "--print-prefix"], folder).strip())
    version = _output([str(prefix / "bin" / "lean"), "--version"], folder).strip()
    project = None
    if not folder.is_relative_to(prefix):
        homes = (home for home in (folder, *folder.parents) if any(home.glob("lakefile.[lt]*")))
        project = next(homes, None)
    told: Mapping[str, str] = os.environ
    if project:
        lines = _output([_find("lake"), "env"], project).splitlines()
        told = dict(line.split("=", 1) for line in lines if "=" in line)
    libraries, sources = (
        tuple((project or Path.cwd()) / p for p in told.get(name, "").split(os.pathsep) if p)
        for name in ("LEAN_PATH", "LEAN_SRC_PATH")
    )
    return Toolchain(prefix, version, project, libraries, (*sources, prefix / "src" / "lean"))


def _find(program: str) -> str:
    found = shutil.which(program) or shutil.which(program, path=Path.home() / ".elan" / "bin")
    if not found:
        raise InputError(f"{program} was not found; {INSTALL}")
    return found


def _output(command: list[str], folder: Path, env: dict[str, str] | None = None) -> str:
    run = subprocess.run(command, cwd=folder, env=env, capture_output=True, encoding="utf-8")
    if run.returncode:
        name = f"{Path(command[0]).name} {command[1]}"
        raise InputError(f"`{name}` failed:\n{(run.stderr + run.stdout).strip()}")
    return run.stdout
