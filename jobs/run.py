"""Any lexscale command, for Spark: those that follow an analysis, and queries.

spark-submit jobs/run.py control news --kind shuffle --warehouse /mnt/lexscale
"""

from lexscale.cli import job

if __name__ == "__main__":
    job()
