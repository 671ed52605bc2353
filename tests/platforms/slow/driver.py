"""A Spark driver that lives through many tasks, as a job's cluster does, in any Python that has lexscale.

Its argument is the session's settings. It reads a request from each line, and answers on one.
"""

import contextlib
import io
import json
import os
import sys
import traceback
from importlib import metadata

from pyspark.sql import SparkSession


def task(package, entry_point, arguments):
    """What Databricks does for a python_wheel_task."""
    (function,) = [one.load() for one in metadata.distribution(package).entry_points if one.name == entry_point]
    sys.argv = [package, *arguments]
    with contextlib.redirect_stdout(io.StringIO()) as output:
        function()
    return output.getvalue()


def main():
    answers = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)  # The JVM writes there too.
    spark = SparkSession.builder.config(map=json.loads(sys.argv[1])).getOrCreate()
    actions = {
        "task": task,
        "sql": lambda query: [list(row) for row in spark.sql(query).collect()],
        "python": lambda code: repr(eval(code, {"spark": spark, "metadata": metadata})),
    }
    for line in sys.stdin:
        action, *arguments = json.loads(line)
        try:
            answer = {"result": actions[action](*arguments)}
        except BaseException:
            answer = {"failure": traceback.format_exc()}
        print(json.dumps(answer, default=str), file=answers, flush=True)


if __name__ == "__main__":
    main()
