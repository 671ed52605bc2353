"""Warehouses and pages that several files of tests share. None of them may be changed."""

import pytest
import warehouses

import lexscale


@pytest.fixture(scope="session")
def books(tmp_path_factory):
    return warehouses.books(tmp_path_factory.mktemp("books"))


@pytest.fixture(scope="session")
def hostile(tmp_path_factory):
    return warehouses.hostile(tmp_path_factory.mktemp("hostile"))


@pytest.fixture(scope="session")
def books_report(books):
    return lexscale.report(warehouse=books, out=books.parent / "report.html", text=["6.txt", "0.txt"])


@pytest.fixture(scope="session")
def hostile_report(hostile):
    folder, settings = hostile.parent, {"group_by": "<I>$kind$", "text": "*<script>*", "figure_format": "svg"}
    return lexscale.report(warehouse=hostile, out=folder / "report.html", figures=folder / "figures", **settings)
