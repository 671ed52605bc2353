"""Which of a corpus's files are still needed. All others that lexscale wrote there are leftovers."""

from collections.abc import Iterable

from lexscale.pipeline.inventory import parts_of
from lexscale.warehouse.folder import SHARDS, WORK
from lexscale.warehouse.journal import Journal


def folders_of(key: str) -> tuple[str, str]:
    return f"{SHARDS}/{key}", f"{WORK}/{key}"


def needed_files(journal: Journal, spans: Iterable[str]) -> set[str]:
    """Those of the shards that the table ``spans`` names, of the last of each step, and of the attempts that died."""
    finished = journal.last("finished")
    entries = [entry for entry in (journal.last("ingested"), journal.last("counted", "finished"), finished) if entry]
    settled = finished.attempt if finished else 0  # That run gave the earlier ones their rows.
    entries += [one for one in journal.entries if one.step == "started" and one.attempt > settled]
    files = {file for entry in entries for file in (entry.file, *journal.files(entry))}
    return files.union(parts_of(set(spans)))
