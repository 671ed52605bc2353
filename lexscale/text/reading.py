"""A file's text, for callers that want it whole."""

import codecs

from lexscale import locations
from lexscale.settings import StrPath
from lexscale.text.documents import Part, Reading, Source
from lexscale.text.formats import read_part


def read_text(path: StrPath, encoding: str = "utf-8") -> str:
    """The text that ``analyze`` would tokenise, with a blank line between documents."""
    source = Source(locations.absolute(str(path)), 0, "", codecs.lookup(encoding).name)
    pieces = []
    for documents in read_part(Part(source), Reading()):
        pieces += ["" if documents.continued else "\n\n", "\n\n".join(documents.texts.to_arrow().to_pylist())]
    return "".join(pieces[1:])
