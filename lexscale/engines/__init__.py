"""The two ways to run the pipeline: threads on one machine, or Spark."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from lexscale.engines.protocol import Engine
from lexscale.errors import LexscaleError
from lexscale.startup import allow_pandas

# spark-submit sets the first for the Python that it starts, and Databricks the second.
_SIGNS_OF_SPARK = ("PYSPARK_GATEWAY_PORT", "DATABRICKS_RUNTIME_VERSION")


@contextmanager
def open_engine(name: str | None, workers: int | None = None, spark: Any = None) -> Iterator[Engine]:
    """The engine of that name, or the one that the surroundings call for. ``spark`` is the caller's session."""
    if spark is not None and name == "local":
        raise LexscaleError("a Spark session or DataFrame needs the Spark engine; leave out engine='local'")
    if name == "spark" or (name is None and (spark is not None or any(map(os.getenv, _SIGNS_OF_SPARK)))):
        allow_pandas()
        from lexscale.engines.session import spark_session

        with spark_session(spark, workers) as session:
            from lexscale.engines.spark import SparkEngine

            yield SparkEngine(session, workers)
    else:
        from lexscale.engines.local import LocalEngine

        yield LocalEngine(workers)
