"""Files in every format and container, and what the readers make of them."""

import bz2
import csv
import gzip
import io
import json
import lzma
import tarfile
import zipfile
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from lexscale.text.documents import Reading, Source
from lexscale.text.formats import read_part
from lexscale.text.formats.compression import zstd
from lexscale.text.pieces import plan_pieces

COMPRESS = {"gz": gzip.compress, "bz2": bz2.compress, "xz": lzma.compress, "zst": zstd.compress}


def as_format(rows, suffix):
    if suffix == "txt":
        return "\n".join(row["text"] or "" for row in rows).encode()
    if suffix == "jsonl":
        return "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows).encode()
    if suffix == "json":
        return json.dumps(rows, indent=1).encode()
    if suffix == "parquet":
        pq.write_table(pa.Table.from_pylist(rows), buffer := io.BytesIO(), row_group_size=40)
        return buffer.getvalue()
    writer = csv.DictWriter(text := io.StringIO(), rows[0], delimiter={"csv": ",", "tsv": "\t"}[suffix])
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue().encode()


def zipped(members):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def tarred(members):
    with tarfile.open(fileobj=(buffer := io.BytesIO()), mode="w") as archive:
        for name, content in members.items():
            (info := tarfile.TarInfo(name)).size = len(content)
            archive.addfile(info, io.BytesIO(content))
    return buffer.getvalue()


def packed(name, rows):
    """The rows as a name such as ``a.jsonl.gz.tar`` says: in the first suffix's format, then in each container."""
    inner, _, suffix = name.rpartition(".")
    if suffix in COMPRESS:
        return COMPRESS[suffix](packed(inner, rows))
    if suffix in ("zip", "tar"):
        return (zipped if suffix == "zip" else tarred)({inner: packed(inner, rows)})
    return as_format(rows, suffix)


def read(name, content=None, encoding="utf-8", piece_bytes=None, **settings):
    """Save a file and read it back: each document's text, its member if any, and its columns that are not null."""
    if content is not None:
        Path(name).write_bytes(content if isinstance(content, bytes) else content.encode(encoding))
    source, reading, rows = Source(str(name), Path(name).stat().st_size, "", encoding), Reading(**settings), []
    for piece in plan_pieces([source], reading, 1, piece_bytes):
        for batch in (batch for part in piece for batch in read_part(part, reading)):
            columns = {key: values.to_pylist() for key, values in batch.columns.items()}
            for index, text in enumerate(batch.texts.to_arrow().to_pylist()):
                if batch.continued and not index:
                    rows[-1]["text"] += text
                    continue
                row = {key: values[index] for key, values in columns.items()} | {"member": batch.member or None}
                rows.append({key: value for key, value in row.items() if value is not None} | {"text": text})
    return rows


def texts(*arguments, **settings):
    return [row["text"] for row in read(*arguments, **settings)]


def words(*arguments, **settings):
    return " ".join(texts(*arguments, **settings)).split()
