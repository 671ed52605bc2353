"""Folders as they really are, and what is known of their files."""

import codecs
import os
import stat
import tarfile
import unicodedata
import zipfile
from pathlib import Path

import pytest
import tables

import lexscale


def make(files):
    for name, content in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())


def tokens_by_text(paths, **settings):
    analysis = lexscale.analyze(paths, **{"corpus": "c", "group_by": "file", "simulations": 0} | settings)
    return {text.text: text.tokens for text in analysis.texts}


def test_a_folder_as_people_keep_it(here):
    make(
        {
            "in/Les Misérables [1].TXT": "un deux",
            "in/_preface.txt": "one",
            "in/empty.txt": "",
            "in/bom.txt": codecs.BOM_UTF8 + b"a b c",
            "elsewhere/far.txt": "a b c d",
            **dict.fromkeys(["in/.DS_Store", "in/_SUCCESS", "in/.git/x", "in/__MACOSX/y", "in/Thumbs.db"], b"\0"),
        }
    )
    for link, target in {"in/linked": "../elsewhere", "in/loop": ".", "in/twin.txt": "bom.txt"}.items():
        os.symlink(target, link)
    expected = {"Les Misérables [1].TXT": 2, "_preface.txt": 1, "bom.txt": 3, "empty.txt": 0, "linked/far.txt": 4}
    assert tokens_by_text("in") == expected
    skipped = {row["path"]: row["skipped"] for row in tables.rows("lexscale-warehouse", "files") if row["skipped"]}
    assert skipped == {f"{here}/in/twin.txt": f"the same file as {here}/in/bom.txt"}
    assert tokens_by_text("in/Les Misérables [1].TXT") == {"Les Misérables [1].TXT": 2}


@pytest.mark.parametrize(
    ("paths", "expected"),
    [
        (["in/*.txt"], ["a.txt"]),
        (["in/**/*.txt"], ["a.txt", "x/c.txt", "x/y/d.txt"]),
        (["in/*/y"], ["x/y/d.txt"]),
        (["in/x", "in/x/c.txt", "in/b.md"], ["b.md", "x/c.txt", "x/y/d.txt"]),
    ],
)
def test_globs_and_overlapping_paths(here, paths, expected):
    make(dict.fromkeys(["in/a.txt", "in/b.md", "in/x/c.txt", "in/x/y/d.txt", "in/.e.txt"], "word"))
    assert tokens_by_text(paths) == dict.fromkeys(expected, 1)


@pytest.mark.parametrize(
    ("path", "name"),
    [
        ("moby.txt", "moby"),
        ("St. Paul 1.2.txt", "St. Paul 1.2"),
        ("d/", "d"),
        ("d/*.txt", "d"),
        ("e\u0301\u00a0b .txt", "\u00e9 b"),
    ],
)
def test_the_default_name(here, path, name):
    make(dict.fromkeys(["moby.txt", "St. Paul 1.2.txt", "d/a.txt", "e\u0301\u00a0b .txt"], "word"))
    assert lexscale.analyze(path).corpus == name


def test_files_are_joined_in_code_point_order(here):
    make({"in/a.txt": "x", "in/B.txt": "x x", "in/a/z.txt": "x x x"})
    lexscale.analyze(["in/a", "in/a.txt", "in/B.txt"], max_tokens=3)
    assert tables.rows("lexscale-warehouse", "texts")[0]["documents"] == 2


def test_unreadable_files_are_all_listed_and_skipped_only_on_request(here, command):
    make({"in/good.txt": "a b", "in/1.txt": b"a " * 4000 + b"\xe9", "in/img/2.png": b"\x89PNG\0"})
    os.symlink("nowhere", "in/3.txt")
    status, _, errors = command("analyze", "in")
    assert status == 1
    assert [Path(line.strip().partition(": ")[0]).name for line in errors.splitlines()[1:]] == [
        "1.txt",
        "3.txt",
        "2.png",
    ]

    status, output, errors = command("analyze", "in", "--skip-unreadable", "--exclude", "IMG", "--piece-bytes", 500)
    assert (status, "Left out: 3 files" in output, errors.count("warning: Skipped")) == (0, True, 2)
    files = {Path(row["path"]).name: row for row in tables.rows("lexscale-warehouse", "files")}
    assert (files["2.png"]["skipped"], "0xe9" in files["1.txt"]["skipped"]) == ("matches --exclude", True)
    assert [(run["files_read"], run["files_skipped"]) for run in tables.rows("lexscale-warehouse", "runs")] == [(1, 3)]
    assert tables.rows("lexscale-warehouse", "texts")[0]["tokens"] == 2


CLEAN = "path,language,encoding,year\nfr/é.txt,fr,latin-1,1862\nda,da,,900\nda/b.txt,,utf-16,1931\n"


@pytest.mark.parametrize(
    "metadata",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace(",", ";").replace("\n", "\r\n"),
        "My books\n\n" + CLEAN.replace("path,language", "Path, Language").replace("\nda,", "\n,,,\n./da/,"),
        unicodedata.normalize("NFD", CLEAN).replace("/", "\\"),
    ],
    ids=["clean", "excel", "title", "windows"],
)
def test_metadata_gives_encodings_groups_and_order(here, metadata):
    make({"in/fr/é.txt": "été là".encode("latin-1"), "in/da/a.txt": "på", "in/da/b.txt": "og på øen".encode("utf-16")})
    make({"in/list.csv": metadata})
    analysis = lexscale.analyze("in", metadata="in/list.csv", group_by="Language")
    assert {text.text: (text.tokens, text.metadata) for text in analysis.texts} == {
        "da": (4, {"language": "da"}),
        "fr": (2, {"encoding": "latin-1", "language": "fr", "year": "1862"}),
    }
    lexscale.analyze("in", metadata="in/list.csv", order_by="year", max_tokens=2)
    assert {row["word"] for row in tables.rows("lexscale-warehouse", "word_stats")} == {"på", "été"}


@pytest.mark.parametrize(
    ("metadata", "cause"),
    [
        ("file,language\na.txt,en\n", "column named path"),
        ("path,language\nb.txt,en\n", "no row names an input file"),
        ("path,encoding\na.txt,klingon\n", "'klingon' is not the name of a text encoding"),
        ("path,language\na.txt,en\n./a.txt,fr\n", "disagree"),
    ],
)
def test_bad_metadata_names_the_cause(here, metadata, cause):
    make({"a.txt": "word", "m.csv": metadata})
    with pytest.raises(lexscale.LexscaleError, match=rf"m\.csv.*{cause}"):
        lexscale.analyze("a.txt", metadata="m.csv")


def test_partition_folders_are_columns(here):
    make({"in/year=2020/a.txt": "a", "in/year=2020/b.txt": "a b", "in/year=20%2F21/c.txt": "c", "in/d.txt": "d"})
    assert tokens_by_text("in", group_by="year") == {"2020": 3, "20/21": 1, "(none)": 1}
    with pytest.raises(lexscale.LexscaleError, match=r"'yaer'.*corpus, file, folder, year"):
        tokens_by_text("in", group_by="yaer")


@pytest.mark.parametrize("order", [[], ["--order-by", "n"]])
def test_members_of_archives_that_are_left_out_are_counted_and_recorded(here, command, order):
    make({"in/a.csv": "n,text\n1,a b", "in/old.csv": "n,text\n2,c", "in/.hidden": "d"})
    os.symlink("a.csv", "in/link.csv")
    with tarfile.open("c.tgz", "w:gz") as tar:
        tar.add("in")
    with zipfile.ZipFile("c.zip", "w") as archive:
        archive.write("c.tgz")
        (link := zipfile.ZipInfo("link")).external_attr = stat.S_IFLNK << 16
        archive.writestr(link, "c.tgz")
    assert "Left out: 3 files" in command("analyze", "c.zip", "--exclude", "old.*", *order)[1]
    files = {row["path"].removeprefix(f"{here}/"): row for row in tables.rows("lexscale-warehouse", "files")}
    assert {path: (row["tokens"], row["skipped"]) for path, row in files.items()} == {
        "c.zip": (2, None),
        "c.zip/c.tgz/in/link.csv": (0, "a link or a device in an archive"),
        "c.zip/c.tgz/in/old.csv": (0, "matches --exclude"),
        "c.zip/link": (0, "a link or a device in an archive"),
    }
    assert [(run["files_read"], run["files_skipped"]) for run in tables.rows("lexscale-warehouse", "runs")] == [(1, 3)]
