"""The files that a report writes."""

import os
from pathlib import Path

from lexscale import locations
from lexscale.errors import LexscaleError


def destination(path: str, flag: str, *, folder: bool = False) -> Path:
    """Where ``path`` leads, checked before any work is done."""
    kind, place = "folder" if folder else "file", Path(os.path.realpath(path))
    if locations.is_uri(path):
        raise LexscaleError(f"{path}: the report is written to a disk; give {flag} a local {kind}")
    if place.exists() and not (place.is_dir() if folder else place.is_file()):
        raise LexscaleError(f"{path}: exists and is not a {kind}; give {flag} the name of a {kind}")
    return place


def write(path: Path, content: bytes, flag: str) -> None:
    try:
        locations.write_whole(path, content)
    except OSError as error:
        raise LexscaleError(f"{path}: cannot be written ({error.strerror}); check the path given to {flag}") from None
