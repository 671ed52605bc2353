"""Queries on the warehouse."""

from typing import Any

import pyarrow as pa

from lexscale.engines.opening import engine_for, written_tables
from lexscale.errors import LexscaleError
from lexscale.options import WarehouseSettings, load_part
from lexscale.progress import log
from lexscale.settings import StrPath
from lexscale.warehouse.folder import Warehouse


def sql(query: str, *, config: StrPath | None = None, spark: Any = None, **settings: Any) -> pa.Table:
    """Run a query on the tables, in DuckDB or, on the Spark engine, in Spark SQL. It cannot change them.

    The settings are ``warehouse`` and ``engine``. ``config`` may be the YAML file of an analysis.
    """
    options = load_part(WarehouseSettings, config, settings)
    warehouse = Warehouse.existing(options.warehouse, options.catalog)
    with engine_for(warehouse, options, spark) as engine:
        names = written_tables(tables := engine.tables(warehouse), warehouse)
        if not query.strip(" \t\r\n;"):
            raise LexscaleError(f"the query is empty; the tables are {', '.join(names)}")
        for run in tables.read("runs", status="running").to_pylist():
            log.warning(
                "Run %s on corpus %r has not finished, so that corpus's tables may come from different runs; "
                "analyse it again if that run has died",
                run["run_id"],
                run["corpus"],
            )
        return engine.sql(query, warehouse, names)
