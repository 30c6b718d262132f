"""Lets an option name a built-in, or a researcher's own `module:object`."""

import pkgutil
import sys
from collections.abc import Mapping
from typing import Any

from mwp_core.errors import InputError


def resolve(name: str, built_in: Mapping[str, str]) -> Any:
    """`built_in` gives each name's own `module:object`. The current folder is searched last.

    >>> resolve("root", {"root": "math:sqrt"})(9)
    3.0
    """
    if name not in built_in and ":" not in name:
        raise InputError(f"{name} is not one of {', '.join(built_in)}, nor a module:object")
    if name not in built_in and "" not in sys.path:
        sys.path.append("")
    try:
        return pkgutil.resolve_name(built_in.get(name, name))
    except (ImportError, AttributeError, ValueError) as error:
        raise InputError(f"cannot load {name}: {error}") from None
