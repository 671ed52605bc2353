"""The ``hf:NAME_OR_FOLDER`` tokenizer."""

import functools
import hashlib
import json
import os
from typing import Any

import regex

from lexscale import locations
from lexscale.errors import LexscaleError, first_line, install
from lexscale.text.chunks import byte_set, cut_before
from lexscale.text.slices import Slices, from_tokens, tidied
from lexscale.text.strings import Strings

CUT = regex.compile(r"(?<=\S)[ \r\n]")

_FILE = "tokenizer.json"
_SPACE = byte_set(b" \r\n")
_NOT_SPACE = 1 - byte_set([*range(33), 0xC2, 0xE1, 0xE2, 0xE3])  # by first byte, so it errs towards fewer cuts
_WORD_BY_WORD = {"NFC", "NFD", "NFKC", "NFKD", "Lowercase", "StripAccents", "BertNormalizer"}
_DROP_SPACES = {"BertPreTokenizer", "Whitespace", "WhitespaceSplit"}


class Model:
    """A ``tokenizer.json``, less all that would add tokens, drop them or choose them by chance."""

    def __init__(self, content: bytes, name: str) -> None:
        import tokenizers

        self._name, self.digest = name, hashlib.sha256(content).hexdigest()[:16]
        try:
            parts = json.loads(content) | {"truncation": None, "padding": None, "post_processor": None}
            if parts["model"].get("dropout"):
                parts["model"]["dropout"] = None
            loaded = tokenizers.Tokenizer.from_str(json.dumps(parts))
            self._model = loaded.compile() if hasattr(loaded, "compile") else loaded  # a step since version 1.0
        except Exception as error:  # The library raises nothing narrower.
            raise LexscaleError(f"{name}: not a tokenizer ({first_line(error)[:200]}); name a whole {_FILE}") from None
        self._spellings = {number: token for token, number in self._model.get_vocab().items()}
        self.is_word_by_word = _is_word_by_word(parts)

    def tokens(self, texts: Strings, _name: str = "") -> Slices:
        try:
            encodings = self._model.encode_batch(tidied(texts), add_special_tokens=False)
        except Exception as error:
            raise LexscaleError(
                f"hf:{self._name} cannot encode the text ({first_line(error)[:200]}); choose another --tokenizer"
            ) from None
        return from_tokens(map(self._spellings.__getitem__, encoding.ids) for encoding in encodings)


def chunks(documents: Strings, _name: str) -> Slices:
    """Each word with the spaces before it, for a model that ``is_word_by_word``."""
    return Slices(documents.data, *cut_before(documents.data, documents.offsets, _SPACE, _NOT_SPACE))


def _is_word_by_word(parts: dict[str, Any]) -> bool:
    """Whether the text after a ``CUT`` is sure to give the same tokens without the text before it."""
    if any(token.get("rstrip") or CUT.search(token["content"]) for token in parts.get("added_tokens") or []):
        return False
    normalizers = {step.get("type") for step in _steps(parts.get("normalizer"), "normalizers")}
    match _steps(parts.get("pre_tokenizer"), "pretokenizers"):
        case [{"type": kind}, *rest] if kind in _DROP_SPACES:
            return normalizers <= _WORD_BY_WORD and all(step.get("type") != "Metaspace" for step in rest)
        case [{"type": "ByteLevel", "add_prefix_space": False} as step]:
            return normalizers <= {"NFC"} and step.get("use_regex", True)
    return False


def _steps(part: dict[str, Any] | None, key: str) -> list[dict[str, Any]]:
    return [] if part is None else part.get(key, [part])


def load(name: str) -> Model:
    """The model in a file, in a folder or on the Hub. It is read again only if the file has changed."""
    try:
        import tokenizers  # noqa: F401
    except ImportError:
        raise LexscaleError(f"hf: tokenizers need a library; {install('hf')}") from None
    try:
        entry = _look_up(name) or _look_up(_download(name))
        assert entry is not None
        return _read(entry, name)
    except OSError as error:
        raise LexscaleError(f"{name}: {error.strerror or error}; check that it can be read") from None


def _look_up(name: str) -> locations.Entry | None:
    location = locations.absolute(os.path.expanduser(name))
    entry = locations.look_up(location)
    if entry and entry.is_folder and not (entry := locations.look_up(f"{location}/{_FILE}")):
        raise LexscaleError(f"{name}: the folder has no {_FILE}; save a fast tokenizer there with save_pretrained")
    if not entry and (name.endswith(".json") or not regex.fullmatch(r"\w[\w.-]*(/[\w.-]+)?", name)):
        raise LexscaleError(f"{name}: no such file or folder; name a {_FILE} that every worker can read")
    return entry


@functools.lru_cache(4)
def _read(entry: locations.Entry, name: str) -> Model:
    with locations.open_file(entry.location) as file:
        return Model(file.read(), name)


@functools.cache
def _download(name: str) -> str:
    from huggingface_hub import hf_hub_download

    try:
        return hf_hub_download(name, _FILE)
    except Exception as error:  # The kinds differ between versions of the client and of its HTTP library.
        raise LexscaleError(
            f"{name}: not a folder here, and its {_FILE} cannot be had from the Hugging Face Hub "
            f"({type(error).__name__}); check the name, the network and, for a gated model, HF_TOKEN"
        ) from None
