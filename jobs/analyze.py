"""The main job, for Spark. It takes the flags of ``lexscale analyze``.

    spark-submit jobs/analyze.py --config conf/books.yml

Where Spark has no Delta Lake of its own, as on a laptop, add the jars:

    spark-submit --properties-file conf/spark-local.conf jobs/analyze.py --config conf/books.yml
"""

import sys

from lexscale.cli import main

# Databricks takes any SystemExit for a failure, even one with status 0.
if __name__ == "__main__" and (status := main(["analyze", *sys.argv[1:]])):
    sys.exit(status)
