"""The last of three jobs: it fits the laws to what count.py left, and writes the tables.

It takes the flags of ``lexscale fit``:

    spark-submit jobs/fit.py --config conf/books.yml
"""

from lexscale.cli import job

if __name__ == "__main__":
    job("fit")
