"""Keeps indexes on disk, so that each set of modules is indexed once."""

import hashlib
import threading
from collections.abc import Callable, Sequence
from functools import lru_cache
from pathlib import Path

from prover.retrieval.index import FORMAT_VERSION, Index
from prover.retrieval.premises import Premise
from prover.retrieval.selectors import Selector
from prover.toolchain import cache_folder

KEPT = 12  # indexes; the least recently used go first
_BUILDING = threading.Lock()
_load = lru_cache(maxsize=2)(Index.load)


def stored_index(
    files: Sequence[Path], read: Callable[[], Sequence[Premise]], selector: Selector
) -> Index:
    """The index of what `read` gives. It is built again when any of `files` has changed."""
    stamps = [(str(file.resolve()), file.stat().st_mtime_ns) for file in (*files, *selector.files)]
    name = hashlib.sha256(repr([FORMAT_VERSION, stamps]).encode()).hexdigest()[:16]
    path = cache_folder() / "premises" / f"{name}.npz"
    with _BUILDING:
        if not path.exists():
            path.parent.mkdir(exist_ok=True)
            selector.prepared(Index.of(read())).save(path)
            for old in sorted(path.parent.glob("*.npz"), key=lambda f: -f.stat().st_mtime)[KEPT:]:
                old.unlink(missing_ok=True)
        path.touch()
        return _load(path)
