"""What the shards of a corpus hold, and so which of its input need not be read again."""

import functools
import json
import posixpath
import sys
import unicodedata
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from importlib import metadata
from typing import Any, NamedTuple

from lexscale.pipeline.sharding import Extent
from lexscale.text.documents import Reading, Source
from lexscale.text.formats import recipe
from lexscale.warehouse.folder import Warehouse
from lexscale.warehouse.schemas import Span
from lexscale.warehouse.shards import PARTS, part_of

_LIBRARIES = ("regex", "icu4py", "mwparserfromhell", "mido", "tokenizers")


class Stamp(NamedTuple):
    """All that a file's tokens depend on."""

    fingerprint: str
    recipe: str


@dataclass(frozen=True)
class Inventory:
    """Every row of its shards is live, and a shard's rows follow one another in the corpus."""

    order: str = ""  # how the documents were put in order
    recipes: list[str] = field(default_factory=list)
    files: dict[str, list[Any]] = field(default_factory=dict)  # the fingerprint, and a place in ``recipes``
    left_out: dict[str, dict[str, str]] = field(default_factory=dict)  # by archive: why each such member is
    extents: list[Extent] = field(default_factory=list)  # in the corpus's order

    @classmethod
    def of(
        cls, order: str, stamps: Mapping[str, Stamp], left_out: dict[str, dict[str, str]], extents: list[Extent]
    ) -> "Inventory":
        places = {steps: place for place, steps in enumerate(dict.fromkeys(stamp.recipe for stamp in stamps.values()))}
        files = {file: [stamp.fingerprint, places[stamp.recipe]] for file, stamp in stamps.items()}
        return cls(order, list(places), files, left_out, extents)

    def unchanged(self, order: str, stamps: Mapping[str, Stamp], warehouse: Warehouse) -> set[str]:
        """The files whose tokens are here as they would be read now."""
        missing = missing_shards(warehouse, self.shards)
        lost = {extent.source for extent in self.extents if extent.shard in missing}
        if order != self.order or "" in lost:  # A shard of sorted rows may hold some of any file.
            return set()
        return {
            file
            for file, (fingerprint, place) in self.files.items()
            if fingerprint and stamps.get(file) == (fingerprint, self.recipes[place]) and file not in lost
        }

    @property
    def shards(self) -> list[str]:
        return list(dict.fromkeys(extent.shard for extent in self.extents))

    @cached_property
    def spans(self) -> list[Span]:
        spans = list[Span]()
        for extent in self.extents:
            fingerprint, place = self.files[extent.source] if extent.source else ("", 0)
            spans.append(Span(extent.source, len(spans), fingerprint, self.recipes[place], *extent[1:]))
        return spans


def missing_shards(warehouse: Warehouse, shards: Collection[str]) -> set[str]:
    found = warehouse.own_files(*set(map(posixpath.dirname, shards)))
    return {shard for shard in shards if not found.issuperset(parts_of([shard]))}


def parts_of(shards: Iterable[str]) -> list[str]:
    return [part_of(shard, part) for shard in shards for part in PARTS]


def recipe_of(source: Source, reading: Reading) -> str:
    return sys.intern(json.dumps(recipe(source, reading) | {"libraries": _libraries()}, sort_keys=True))


@functools.cache
def _libraries() -> dict[str, str]:
    """A new release of these may know other letters or words."""
    found = {name: next(iter(metadata.distributions(name=name)), None) for name in _LIBRARIES}
    return {"unicode": unicodedata.unidata_version} | {name: one.version for name, one in found.items() if one}
