"""The engine for a warehouse, and the tables that a command expects to find there."""

from contextlib import AbstractContextManager
from typing import Any

from lexscale.engines import open_engine
from lexscale.engines.protocol import Engine, Tables
from lexscale.errors import LexscaleError
from lexscale.options import EngineSettings
from lexscale.warehouse.folder import Warehouse


def engine_for(warehouse: Warehouse, options: EngineSettings, spark: Any) -> AbstractContextManager[Engine]:
    """What only Spark can reach chooses Spark, unless the settings name an engine."""
    needs_spark = warehouse.catalog or getattr(options, "table", None)
    return open_engine(options.engine or (needs_spark and "spark"), getattr(options, "workers", None), spark)


def written_tables(tables: Tables, warehouse: Warehouse) -> list[str]:
    if "runs" not in (names := tables.names()):
        raise LexscaleError(f"{warehouse.root}: no run has written its tables yet; run 'lexscale analyze'")
    return names
