"""Freeing the files that nothing refers to."""

import re
from collections.abc import Collection
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any

from lexscale import locations
from lexscale.engines.opening import engine_for
from lexscale.options import VacuumSettings, load_part
from lexscale.pipeline.leftovers import folders_of, needed_files
from lexscale.settings import StrPath
from lexscale.warehouse import schemas
from lexscale.warehouse.folder import KEY, SHARDS, STAGING, WORK, Warehouse
from lexscale.warehouse.journal import Journal
from lexscale.warehouse.tables import PARTITION


@dataclass(frozen=True)
class Vacuumed:
    files: int  # that were deleted or, in a dry run, would be
    bytes: int
    kept_files: int  # that a table has replaced too lately to go
    kept_bytes: int
    dry_run: bool


def vacuum(*, config: StrPath | None = None, spark: Any = None, **settings: Any) -> Vacuumed:
    """Delete the tables' replaced files, and what dead runs left. It waits for its turn, as a run does.

    Only files that lexscale wrote are touched. The settings are the flags of ``lexscale vacuum``.
    """
    options = load_part(VacuumSettings, config, settings)
    warehouse = Warehouse.existing(options.warehouse, options.catalog)
    with engine_for(warehouse, options, spark) as engine, warehouse.locked(tidy=False) as warehouse:
        tables = engine.tables(warehouse)
        names = sorted({table.name for table in schemas.TABLES}.intersection(tables.names()))
        old = {file for name in names for file in tables.replaced_files(name, options.keep_hours)}
        recent = {file for name in names for file in tables.replaced_files(name, 0)} - old
        old |= warehouse.own_files(STAGING)
        keys = {key for top in (SHARDS, WORK) for key in locations.names_in(warehouse.path(top))}
        for key in (key for key in keys if re.fullmatch(KEY, key)):
            spans = tables.read("spans", **{PARTITION: key})["shard"].to_pylist() if "spans" in names else []
            old |= warehouse.own_files(*folders_of(key)) - needed_files(Journal(warehouse, key), spans)
        result = Vacuumed(len(old), _size(warehouse, old), len(recent), _size(warehouse, recent), options.dry_run)
        if not options.dry_run:
            warehouse.remove(old)
            for name in names:
                tables.vacuum(name)
    return result


def _size(warehouse: Warehouse, files: Collection[str]) -> int:
    with ThreadPoolExecutor(locations.REQUESTS_AT_ONCE) as pool:
        return sum(entry.size for entry in pool.map(locations.look_up, map(warehouse.path, files)) if entry)
