"""A model's folder in a Databricks Volume, for which a folder stands in that is declared to be one."""

import os

import corpora

import lexscale
from lexscale.warehouse.locks import Lease
from lexscale.warehouse.model_folder import ModelFolder


def test_a_model_trains_there_under_a_lease(volume):
    corpora.write_files("books", 0, [900])
    out = volume / "models/1"
    with ModelFolder.at(str(out)).locked():
        assert Lease(str(out)).is_taken()
    assert not out.exists()

    lexscale.prepare("books", out=out)
    assert lexscale.train(out=out, steps=12, hidden=8).history[-1].step == 12
    assert os.listdir(out / "snapshots") == ["step-10.pt"]
    assert not Lease(str(out)).is_taken()
    assert not list(volume.rglob(".lock"))
