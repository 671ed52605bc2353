"""Files of every format, in every container, as batches of documents. docs/formats.md is the manual."""

from lexscale.text.formats.cells import TOO_LONG
from lexscale.text.formats.dispatch import is_compressed, is_splittable, may_hold_chat, read_part, recipe
from lexscale.text.formats.records import documents_of

__all__ = ["TOO_LONG", "documents_of", "is_compressed", "is_splittable", "may_hold_chat", "read_part", "recipe"]
