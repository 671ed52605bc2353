"""The main job, for Spark. It takes the flags of ``lexscale analyze``.

spark-submit jobs/analyze.py --config conf/books.yml
"""

from lexscale.cli import job

if __name__ == "__main__":
    job("analyze")
