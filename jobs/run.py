"""Any lexscale command, for Spark: those that follow an analysis, and queries.

spark-submit jobs/run.py control news --kind shuffle --warehouse /mnt/lexscale
"""

import sys

from lexscale.cli import main

# Databricks takes any SystemExit for a failure, even one with status 0.
if __name__ == "__main__" and (status := main()):
    sys.exit(status)
