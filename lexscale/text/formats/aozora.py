"""Aozora Bunko's texts, less their ruby, notes, legend and colophon."""

import re

_LEGEND = re.compile(r"^-{10,}+\s++.{0,3}テキスト中に現れる記号について(?:.*+\n){1,100}?-{10,}+$", re.MULTILINE)
# It ends at the library's signature, since another book may follow, or else at the end of the file.
_COLOPHON = re.compile(
    r"^(?:底本[：:]|［＃本文終わり］)(?:.*+\n){0,300}?(?:このファイルは、インターネットの図書館.*|.*+\Z)", re.MULTILINE
)
_NOTE = re.compile(r"※?［＃(?:[^［］\n]|［[^［］\n]*］)*+］")
_RUBY = re.compile(r"《[^《》\n]*》|｜")
# Chinese puts titles in the same brackets as ruby, but never hiragana.
_READING = re.compile(r"[一-鿿々]《[ぁ-ゖー]+》")
_SIGNATURE = re.compile(r"テキスト中に現れる記号について|［＃[^］\n]*[ぁ-ゖ改]|\n青空文庫作成ファイル：")


def is_aozora(head: str) -> bool:
    if not any(mark in head for mark in "《＃："):  # Every file is asked, and this is far quicker than the patterns.
        return False
    return bool(_SIGNATURE.search(head) or len(_READING.findall(head)) >= 3)


def body_text(text: str) -> str:
    return _RUBY.sub("", _NOTE.sub("", _COLOPHON.sub("", _LEGEND.sub("", text))))
