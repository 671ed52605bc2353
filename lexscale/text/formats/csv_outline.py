"""Where the rows of CSV and TSV end, and whether their quotes are in order, which Arrow's parser does not check."""

import numpy as np

from lexscale.jit import kernel
from lexscale.text.formats.skipping import skip_to
from lexscale.text.strings import Bytes

WHOLE, BAD_QUOTE, BAD_WIDTH = range(3)
STRAY_QUOTE = 0  # takes the place of a quote that opens no quoted cell; text holds no such byte
_QUOTE, _TAB, _LINE_FEED, _RETURN, _SPACE = b'"\t\n\r '


@kernel
def _ends_line(byte: int) -> bool:
    return (byte == _LINE_FEED) | (byte == _RETURN)


@kernel
def _line_feeds(data: Bytes) -> int:
    count = np.int32(0)
    for at in range(np.uint64(len(data))):
        count = np.int32(count + (data[at] == _LINE_FEED))
    return int(count)


@kernel
def _tabs_in_line(data: Bytes, at: int) -> int:
    tabs = 0
    while at < len(data) and not _ends_line(data[at]):
        tabs += data[at] == _TAB
        at += 1
    return tabs


@kernel
def _closing_quote(data: Bytes, at: int, tabs: int, row_tabs: int) -> int:
    """The quote that closes the one at ``at``, or the data's length. ``tabs`` come before it in its row.

    -1 if it stays open from one line of ``row_tabs`` tabs into another.
    """
    at += 1
    while at < len(data):
        if data[at] == _QUOTE:
            if at + 1 == len(data) or data[at + 1] != _QUOTE:
                return at
            at += 1
        elif data[at] == _TAB:
            tabs += 1
        elif row_tabs and _ends_line(data[at]):
            if tabs == row_tabs and _tabs_in_line(data, at + 1) == row_tabs:
                return -1
            row_tabs *= at + 1 < len(data) and _ends_line(data[at + 1])  # Only the next line that is not empty counts.
        at = skip_to(data, at + 1, _QUOTE, _TAB if row_tabs else _QUOTE, _RETURN if row_tabs else _QUOTE)
    return len(data)


@kernel
def outline(data: Bytes, delimiter: int, width: int, final: bool) -> tuple[int, int, int]:
    """The end of the last whole row of ``width`` cells, the lines before it, and what is wrong with the next row.

    Blank rows become empty lines. If no more data follows, it is ``final`` and must end in a line feed.

    TSV is often written with no quoting at all. So there, a cell is quoted only if it is quoted properly and does not
    run on into what is a row by itself.
    """
    at = end = cell = lines = 0
    cells, blank, quoted = 1, True, False
    while at < len(data):
        byte = data[at]
        if byte == delimiter:
            cells, cell = cells + 1, at + 1
        elif _ends_line(byte):
            if byte == _RETURN and at + 1 == len(data):  # Its line feed may follow.
                break
            if not blank and cells != width:
                return end, lines, BAD_WIDTH
            if blank:
                data[end:at] = _RETURN
            at += byte == _RETURN and data[at + 1] == _LINE_FEED
            lines += 1 + (_line_feeds(data[end : at - 1]) if quoted else 0)
            end = cell = at + 1
            cells, blank, quoted = 1, True, False
        elif byte == _QUOTE and at == cell:
            close = _closing_quote(data, at, cells - 1, width - 1 if delimiter == _TAB else 0)
            if close >= len(data) - 1 and not final:
                return end, lines, WHOLE
            if 0 <= close < len(data) - 1 and (data[close + 1] == delimiter or _ends_line(data[close + 1])):
                at, blank, quoted = close, blank and close == at + 1 and width > 1, True
            elif delimiter == _TAB:
                data[at], blank = STRAY_QUOTE, False
            else:
                return end, lines, BAD_QUOTE
        elif byte != _SPACE:
            at, blank = skip_to(data, at + 1, delimiter, _LINE_FEED, _RETURN) - 1, False
        at += 1
    return end, lines, WHOLE
