"""What one job leaves for the next: how far each attempt on a corpus came, and what it had made by then.

An entry is a file ``work/KEY/NUMBER.STEP.jsonl`` that is written once. Its three lines are a header, the files that
the step needs to stay, and what it made. An attempt deletes its ``started`` entry when it ends well, so one that
remains is running or has died. No result rests on the journal: without it, the next run reads all of its input.
"""

import json
import re
from collections.abc import Iterator
from datetime import datetime
from typing import Any, Literal, NamedTuple, TypeVar

from lexscale import locations
from lexscale.progress import log
from lexscale.warehouse.codec import decode, encode
from lexscale.warehouse.folder import KEY, RUNNING, STAGING, WORK, Warehouse
from lexscale.warehouse.locks import lock_of

Content = TypeVar("Content")
Step = Literal["started", "ingested", "counted", "finished"]
STEPS: tuple[Step, ...] = ("started", "ingested", "counted", "finished")


class Header(NamedTuple):
    corpus: str
    run_id: str
    started_at: datetime
    settings: dict[str, Any]
    engine: str
    lexscale_version: str


class Entry(NamedTuple):
    attempt: int
    step: Step
    file: str  # from the root


class Journal:
    def __init__(self, warehouse: Warehouse, key: str) -> None:
        self._warehouse, self.key, self.folder = warehouse, key, f"{WORK}/{key}"
        found = (re.fullmatch(r".*/(\d+)\.(\w+)\.jsonl", file) for file in warehouse.own_files(self.folder))
        self.entries = [Entry(int(one[1]), step, one[0]) for one in found if one for step in STEPS if step == one[2]]
        self.entries.sort(key=lambda entry: (entry.attempt, STEPS.index(entry.step)))

    @classmethod
    def all(cls, warehouse: Warehouse) -> Iterator["Journal"]:
        return (cls(warehouse, key) for key in locations.names_in(warehouse.path(WORK)) if re.fullmatch(KEY, key))

    def last(self, *steps: Step) -> Entry | None:
        return next((entry for entry in reversed(self.entries) if entry.step in (steps or STEPS)), None)

    def begin(self, header: Header) -> Entry:
        """Start an attempt. The warehouse must be locked."""
        for folder in (self.folder, STAGING):
            self._warehouse.make_folder(folder)
        locations.write_whole(self._running, b"", durable=False)
        return self.add(self.entries[-1].attempt + 1 if self.entries else 1, "started", header, [], None)

    def is_running(self) -> bool:
        """Whether an attempt is under way. Whoever locks the warehouse first clears the mark of an earlier one."""
        return bool(locations.look_up(self._running)) and lock_of(self._warehouse.root).is_taken()

    def add(self, attempt: int, step: Step, header: Header, files: list[str], content: object) -> Entry:
        entry = Entry(attempt, step, f"{self.folder}/{attempt:08}.{step}.jsonl")
        self._warehouse.check_turn()
        lines = "".join(f"{encode(line)}\n" for line in (header, files, content))
        locations.write_whole(self._warehouse.path(entry.file), lines.encode(), durable=False)
        self.entries = [*(other for other in self.entries if other != entry), entry]
        return entry

    def header(self, entry: Entry | None) -> Header | None:
        return self._line(entry, 0, Header)

    def files(self, entry: Entry) -> list[str]:
        return self._line(entry, 1, list[str]) or []

    def content(self, entry: Entry | None, kind: type[Content]) -> Content | None:
        return self._line(entry, 2, kind)

    @property
    def _running(self) -> str:
        return self._warehouse.path(RUNNING + self.key)

    def _line(self, entry: Entry | None, number: int, kind: type[Content]) -> Content | None:
        if entry is None:
            return None
        try:
            with locations.open_file(self._warehouse.path(entry.file)) as file:
                return decode(kind, json.loads([file.readline() for _ in range(number + 1)][-1]))
        except FileNotFoundError:  # A reader takes no lock, and a run may have ended meanwhile.
            return None
        except (ValueError, TypeError, LookupError, AttributeError):
            log.warning("%s cannot be read, so its work is done again", self._warehouse.path(entry.file))
            return None
