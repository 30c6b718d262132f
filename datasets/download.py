"""Fetches data sets from their makers, into the folders that the loaders expect.

Each has its own licence: see docs/models.md. A file that is already there is left as it is.
"""

import shutil
import tarfile
import tempfile
import urllib.request
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass
from http.client import HTTPException
from pathlib import Path, PurePosixPath
from typing import IO
from urllib.parse import quote, urlsplit

import click

from mwp_core.commands import PATH, run
from mwp_core.drafts import draft_of
from mwp_core.errors import InputError

SECONDS = 60  # of silence


@dataclass(frozen=True)
class Source:
    """A file, or an archive. Of that, the files with one of `parts` in their path are kept, from
    that part on. With no `parts`, all are."""

    url: str
    parts: tuple[str, ...] = ()
    name: str = ""  # for a file, if not its own


def _github(repository: str, *parts: str) -> Source:
    return Source(f"https://github.com/{repository}/archive/HEAD.zip", parts)


def _raw(repository: str, path: str, name: str = "") -> Source:
    return Source(f"https://raw.githubusercontent.com/{repository}/HEAD/{path}", name=name)


_INTER_GPS = "https://lupantech.github.io/inter-gps/geometry3k"
_GEO170K = "https://huggingface.co/datasets/Luckyjhg/Geo170K/resolve/main"
_MICROSOFT = "https://www.microsoft.com/en-us/research/uploads/prod/2016/02/"
_THREE = ("train.json", "dev.json", "test.json")
SOURCES: dict[str, tuple[Source, ...]] = {
    "geometry3k": tuple(Source(f"{_INTER_GPS}/{s}.zip", (s,)) for s in ("train", "val", "test")),
    "geoqa": (
        *(Source(f"{_GEO170K}/test_{part}.jsonl") for part in ("questions", "answers")),
        Source(f"{_GEO170K}/images.zip", ("images",)),
    ),
    "olympiad": tuple(
        _raw("google-deepmind/alphageometry", name) for name in ("imo_ag_30.txt", "jgex_ag_231.txt")
    ),
    "minif2f": (_github("yangky11/miniF2F-lean4", "MiniF2F"),),
    "svamp": (_github("arkilpatel/SVAMP", "SVAMP.json", "mawps-asdiv-a_svamp"),),
    "mawps": (_github("arkilpatel/SVAMP", "cv_mawps"),),
    "asdiv": (_github("chaochun/nlu-asdiv-dataset", "ASDiv.xml", "nfolds"),),
    "addsub": (_raw("sroy9/mawps", "data/AddSub.json"),),
    "singleeq": (_raw("sroy9/mawps", "data/SingleEq.json", "questions.json"),),
    "multiarith": (_raw("sroy9/mawps", "data/MultiArith.json"),),
    "gsm8k": tuple(
        _raw("openai/grade-school-math", f"grade_school_math/data/{split}.jsonl")
        for split in ("train", "test")
    ),
    "mathqa": (Source("https://math-qa.github.io/math-QA/data/MathQA.zip", _THREE),),
    "aqua": tuple(_raw("google-deepmind/AQuA", name) for name in _THREE),
    "dolphin1878": (
        Source(
            f"{_MICROSOFT}/dolphin-number_word_std.zip",
            ("number_word_std.dev.json", "number_word_std.test.json"),
        ),
    ),
}
# Their makers give these out through a page or a form, with no lasting link to the file.
_DRAW = "Microsoft's Download Center, as DRAW-1K"
BY_HAND: dict[str, tuple[str, tuple[str, ...]]] = {
    "formalgeo7k_v1": ("https://github.com/FormalGeo/Datasets", ("problems", "diagrams")),
    "PGDP5K": ("https://github.com/mingliangzhang2018/PGDP", ("train", "val", "test", "extra")),
    "math23k": ("Tencent AI Lab", ("math23k_train.json", "math23k_test.json")),
    "draw1k": (_DRAW, ("draw.json", "draw-train.txt", "draw-dev.txt", "draw-test.txt")),
    "alg514": (_DRAW, ("kushman.json", *(f"kushman-fold-{n}.txt" for n in range(5)))),
}


def _members(file: IO[bytes], source: Source) -> Iterator[tuple[str, IO[bytes]]]:
    if not source.parts:
        yield source.name or PurePosixPath(urlsplit(source.url).path).name, file
    elif zipfile.is_zipfile(file):
        with zipfile.ZipFile(file) as archive:
            yield from ((e.filename, archive.open(e)) for e in archive.infolist() if not e.is_dir())
    else:
        file.seek(0)
        with tarfile.open(fileobj=file) as tar:
            yield from ((e.name, part) for e in tar if e.isfile() and (part := tar.extractfile(e)))


def fetch(source: Source, folder: Path) -> int:
    """How many files it has for the folder. Nothing is written until all of it has come."""
    count = 0
    with tempfile.TemporaryFile() as file:
        try:
            with urllib.request.urlopen(source.url, timeout=SECONDS) as reply:
                shutil.copyfileobj(reply, file)
                if int(reply.headers.get("Content-Length") or 0) > file.tell():
                    raise HTTPException("it was cut short")
            file.seek(0)
            for name, content in _members(file, source):
                parts = PurePosixPath(name.replace("\\", "/")).parts
                starts = [n for n, part in enumerate(parts) if part in (source.parts or parts)]
                if not starts or {"..", "__MACOSX"} & set(parts) or ":" in name:
                    continue
                count += 1
                if not (path := folder.joinpath(*parts[starts[0] :])).exists():
                    path.parent.mkdir(parents=True, exist_ok=True)
                    with draft_of(path) as draft, draft.open("wb") as out:
                        shutil.copyfileobj(content, out)
        except (OSError, ValueError, HTTPException, tarfile.TarError, zipfile.BadZipFile) as error:
            cause = "it is not an archive" if isinstance(error, tarfile.ReadError) else error
            raise InputError(f"cannot fetch {source.url}: {cause}") from None
    if not count:
        raise InputError(f"{source.url} holds none of {', '.join(source.parts)}")
    return count


@click.command("download", help=__doc__)
@click.argument("data", type=PATH)
@click.argument("names", nargs=-1, type=click.Choice([*SOURCES, *BY_HAND]))
@click.option("--mirror", help="A server that has each file at MIRROR/host/path.")
@click.option("--archive", help="For one set that is got by hand: its archive, as a file or a URL.")
def main(data: Path, names: list[str], mirror: str | None, archive: str | None) -> int:
    if archive and not (len(names) == 1 and names[0] in BY_HAND):
        raise InputError(f"--archive is for one of {', '.join(BY_HAND)}")
    missed = 0
    for name in names or [*SOURCES, *BY_HAND]:
        try:
            sources = SOURCES.get(name, ())
            if archive:
                url = archive if "://" in archive else Path(archive).resolve().as_uri()
                sources = (Source(url, BY_HAND[name][1]),)
            elif not sources:
                raise InputError(f"get it from {BY_HAND[name][0]}, and give it with --archive")
            elif mirror:
                moved = (
                    f"{mirror.rstrip('/')}/{quote(s.url.partition('://')[2])}" for s in sources
                )
                sources = tuple(
                    Source(u, s.parts, s.name) for u, s in zip(moved, sources, strict=True)
                )
            print(f"{name}: {sum(fetch(source, data / name) for source in sources)} files")
        except InputError as error:
            click.echo(f"{name}: {error}", err=True)
            missed += 1
    return int(missed > 0)


if __name__ == "__main__":
    run(main)
