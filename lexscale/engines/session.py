"""Getting a Spark session that has Delta, and stopping only one that was started here."""

import os
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import metadata, util
from typing import Any

from lexscale.errors import LexscaleError, install
from lexscale.progress import stage

_DELTA = {
    "spark.sql.extensions": "io.delta.sql.DeltaSparkSessionExtension",
    "spark.sql.catalog.spark_catalog": "org.apache.spark.sql.delta.catalog.DeltaCatalog",
    # The logs of these tables are tiny, and Delta's default would read each with 50 tasks.
    "spark.databricks.delta.snapshotPartitions": "1",
    # And its VACUUM would list each table's few folders with 10,000.
    "spark.sql.sources.parallelPartitionDiscovery.parallelism": "16",
}
_ONE_MACHINE = {
    "spark.ui.enabled": "false",
    "spark.ui.showConsoleProgress": "false",
    "spark.driver.host": "127.0.0.1",
    "spark.driver.bindAddress": "127.0.0.1",
    "spark.driver.memory": "2g",
    "spark.sql.shuffle.partitions": "8",
    # The JVM only plans and commits, and is gone before its optimising compiler would pay for itself.
    "spark.driver.extraJavaOptions": "-XX:TieredStopAtLevel=1 -XX:+UseParallelGC",
}


def has_java() -> bool:
    home = os.environ.get("JAVA_HOME")
    return bool(shutil.which("java", path=os.path.join(home, "bin") if home else None))


def delta_package() -> str:
    """The Maven coordinate of the Delta jars that go with the installed pyspark and delta-spark."""
    import pyspark

    spark = ".".join(pyspark.__version__.split(".")[:2])
    try:
        delta = metadata.version("delta-spark")
    except metadata.PackageNotFoundError:
        submitted = os.getenv("PYSPARK_GATEWAY_PORT") or os.getenv("SPARK_REMOTE")  # Then pip cannot help.
        remedy = f"start it with --packages and the io.delta:delta-spark for Spark {spark}"
        raise LexscaleError(f"Spark has no Delta Lake here; {remedy if submitted else install('spark')}") from None
    artifact = "2.12" if spark.startswith("3.") else "2.13" if delta.startswith("4.0.") else f"{spark}_2.13"
    return f"io.delta:delta-spark_{artifact}:{delta}"


@contextmanager
def spark_session(given: Any, workers: int | None) -> Iterator[Any]:
    """The caller's session, or the active one, or a new one that is stopped afterwards."""
    if given is None and util.find_spec("pyspark") is None:
        raise LexscaleError(f"the Spark engine is not installed; {install('spark')}")
    from pyspark.sql import SparkSession

    session = given or SparkSession.getActiveSession()
    if session or os.getenv("DATABRICKS_RUNTIME_VERSION") or os.getenv("SPARK_REMOTE"):
        yield session or SparkSession.builder.getOrCreate()
        return
    with stage("Starting Spark", 1):
        session = _join_submitted() if os.getenv("PYSPARK_GATEWAY_PORT") else _start(workers)
    try:
        yield session
    finally:
        session.stop()


def _join_submitted() -> Any:
    """Under spark-submit the JVM is running, and the submitter's settings win over ours."""
    from pyspark import SparkConf, SparkContext
    from pyspark.sql import SparkSession

    SparkContext._ensure_initialized()  # Until then, a SparkConf does not see what was submitted.
    conf = SparkConf()
    conf.setIfMissing("spark.log.level", "WARN")
    if _has_delta(SparkContext._jvm):
        for key, value in _DELTA.items():
            conf.setIfMissing(key, value)
        extensions = {*str(conf.get("spark.sql.extensions")).split(","), _DELTA["spark.sql.extensions"]}
        conf.set("spark.sql.extensions", ",".join(sorted(extensions)))
    return SparkSession.builder.config(conf=conf).getOrCreate()


def _has_delta(jvm: Any) -> bool:
    """Naming Delta's catalog where its jars are missing would break queries that never needed it."""
    extension = _DELTA["spark.sql.extensions"].replace(".", "/") + ".class"
    return jvm.java.lang.Thread.currentThread().getContextClassLoader().getResource(extension) is not None


def _start(workers: int | None) -> Any:
    from pyspark.errors import PySparkRuntimeError
    from pyspark.sql import SparkSession

    remedy = "install Java 17 or newer and set JAVA_HOME, or use --engine local"
    if not has_java():
        raise LexscaleError(f"the Spark engine needs Java, and none was found; {remedy}")
    os.environ.setdefault("PYSPARK_PYTHON", sys.executable)
    settings: dict[str, Any] = {"spark.master": f"local[{workers or '*'}]", "spark.jars.packages": delta_package()}
    builder = SparkSession.builder.appName("lexscale").config(map=settings | _ONE_MACHINE | _DELTA)
    with tempfile.NamedTemporaryFile(prefix="lexscale-spark-", suffix=".log", delete=False) as log:
        try:
            with _children_write_to(log.fileno()):
                session = builder.getOrCreate()
        except PySparkRuntimeError:
            raise LexscaleError(
                f"Spark did not start (see {log.name}); its first start downloads Delta's jars; otherwise {remedy}"
            ) from None
    return session


@contextmanager
def _children_write_to(file: int) -> Iterator[None]:
    """A JVM that starts now keeps this file as its output, and so stays out of results and progress bars."""
    saved = {descriptor: os.dup(descriptor) for descriptor in (1, 2)}
    try:
        for descriptor in saved:
            os.dup2(file, descriptor)
        yield
    finally:
        for descriptor, original in saved.items():
            os.dup2(original, descriptor)
            os.close(original)
