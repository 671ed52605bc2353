"""The GPU job. It takes the flags of ``lexscale train``.

With no input it trains on the shards in the folder, and needs only torch, numpy and pyarrow, so
"pip install --no-deps ." is enough:

    spark-submit jobs/run.py prepare books --out /mnt/model
    python jobs/train.py --out /mnt/model --minutes 60
"""

from lexscale.cli import job

if __name__ == "__main__":
    job("train")
