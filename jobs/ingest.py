"""The first of three jobs that together are analyze.py: it tokenises what is new in the input.

It takes the flags of ``lexscale ingest``:

    spark-submit jobs/ingest.py --config conf/books.yml
"""

from lexscale.cli import job

if __name__ == "__main__":
    job("ingest")
