"""The second of three jobs: it counts the words in the shards that ingest.py left.

It takes the flags of ``lexscale count``:

    spark-submit jobs/count.py --config conf/books.yml
"""

from lexscale.cli import job

if __name__ == "__main__":
    job("count")
