"""Writes a file so that a stopped run leaves the old one or the new one, never a part."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def draft_of(path: Path) -> Iterator[Path]:
    """A path to write to, which takes the place of `path` if the block ends well."""
    draft = path.with_name(path.name + ".partial")
    yield draft
    draft.replace(path)
