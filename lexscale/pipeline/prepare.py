"""The hand-off to training: a corpus as shards with one vocabulary. It touches no warehouse, and needs no torch."""

import hashlib
import json
import shutil
from collections.abc import Sequence
from dataclasses import asdict, fields, replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from lexscale import locations
from lexscale.engines import open_engine
from lexscale.engines.protocol import Engine
from lexscale.errors import LexscaleError
from lexscale.lm_options import PrepareSettings, TextSettings, TrainSettings
from lexscale.options import AnalyzeSettings
from lexscale.pipeline.count import Counting, count
from lexscale.pipeline.grouping import Grouping
from lexscale.pipeline.ingest import ingest
from lexscale.pipeline.inputs import Inputs, resolve_inputs
from lexscale.pipeline.layout import lay_out
from lexscale.pipeline.runs import PlacedStretch
from lexscale.pipeline.views import views_of
from lexscale.pipeline.word_stats import WordFile, read_words
from lexscale.progress import counted, stage
from lexscale.settings import StrPath, load, split_frame, values_of
from lexscale.text.lexicon import Lexicon
from lexscale.text.strings import Offsets, Strings
from lexscale.text.tokenizers import get_tokenizer
from lexscale.warehouse import shards
from lexscale.warehouse.folder import Warehouse
from lexscale.warehouse.model_folder import BREAK, UNKNOWN, Manifest, ModelFolder, TrainingShard

_TEXT = "training"
_FEWEST_TOKENS = 200
_SHARD_TOKENS, _SHARDS_IN_A_TASK = 1 << 22, 8
_LARGEST_BLOCK, _MOST_BLOCKS, _HELD_OUT_SHARE = 1024, 64, 20


class _Plan(NamedTuple):
    folder: str
    vocabulary: list[str]
    tokens: int
    block: int
    held_out: Offsets  # where each block begins in the text


def prepare(paths: Any = None, *, config: StrPath | None = None, spark: Any = None, **settings: Any) -> Manifest:
    """Write the shards and the manifest that ``train`` reads, into the folder ``out``, on either engine.

    ``paths`` and the settings of the input are as for ``analyze``.
    """
    paths, frame, spark = split_frame(paths, spark)
    options = load(
        PrepareSettings, config, {"paths": paths, **settings}, [field.name for field in fields(TrainSettings)]
    )
    folder = ModelFolder.at(options.out)
    with folder.locked():
        return prepare_in(folder, options, frame, spark)


def prepare_in(folder: ModelFolder, options: PrepareSettings, frame: Any, spark: Any) -> Manifest:
    """The folder must be locked. Shards of the same files are kept, and those that were trained on never replaced."""
    if options.tokenizer.startswith("hf:"):
        raise LexscaleError("the LSTM's tokens are characters or words, and not a model's pieces; drop --tokenizer")
    get_tokenizer(options.tokenizer)
    shared = {
        field.name: getattr(options, field.name) for field in fields(AnalyzeSettings) if field.name in vars(options)
    }
    reading = AnalyzeSettings(**shared, corpus=_TEXT, warehouse=str(folder.root))
    reading = replace(reading, paths=tuple(map(locations.absolute, options.paths)))
    inputs, before = resolve_inputs(reading, frame), folder.manifest()
    origin = values_of(TextSettings, options) | {"paths": reading.paths}
    origin["files"] = hashlib.sha256(repr([asdict(source) for source in inputs.sources]).encode()).hexdigest()
    if before and inputs.table is None and before.origin == json.loads(json.dumps(origin)) and folder.is_intact(before):
        return before
    draft = ModelFolder(folder.root / ".draft")
    shutil.rmtree(draft.root, ignore_errors=True)
    try:
        with open_engine(options.engine or (options.table and "spark"), options.workers, spark) as engine:
            manifest = _write(engine, draft, inputs, reading, options.vocabulary, origin)
        if folder.trained_on() not in (None, manifest.digest):
            raise LexscaleError(
                f"{folder.root}: holds a model of another text or tokenizer; give --out a new folder, "
                "or name no input to go on with this model"
            )
        shutil.rmtree(folder.data, ignore_errors=True)
        folder.data.mkdir(exist_ok=True)
        for file in list(draft.data.iterdir()):  # A mounted object store cannot move a folder in one step.
            file.replace(folder.data / file.name)
        folder.write_manifest(manifest)
    finally:
        shutil.rmtree(draft.root, ignore_errors=True)
    return manifest


def _write(
    engine: Engine, draft: ModelFolder, inputs: Inputs, reading: AnalyzeSettings, most: int, origin: dict[str, Any]
) -> Manifest:
    scratch = Warehouse(str(draft.root))
    staging, data = (scratch.path(scratch.make_folder(name)) for name in ("staging", draft.data.name))
    spans = ingest(engine, scratch, inputs, reading).inventory.spans
    survey, _ = lay_out(engine, scratch, spans, Grouping("corpus", _TEXT, inputs.root, {}), reading, staging)
    if (tokens := survey.texts[_TEXT].tokens) < _FEWEST_TOKENS:
        raise LexscaleError(f"{inputs.sources[0].path}: {counted(tokens, 'token')}; training takes {_FEWEST_TOKENS}")
    views = {_TEXT: views_of(_TEXT, tokens, reading.segment_length, False, None)}
    files = count(engine, survey.stretches, views, Counting(staging)).files
    commonest = sorted(pair for pairs in engine.map(partial(_commonest, most), files, lambda: None) for pair in pairs)
    vocabulary = list(dict.fromkeys(["", "\n", *(word for _, word in commonest[:most])]))

    block = min(1 << ((tokens // _HELD_OUT_SHARE).bit_length() - 1), _LARGEST_BLOCK)
    blocks = min(tokens // _HELD_OUT_SHARE // block, _MOST_BLOCKS)
    plan = _Plan(data, vocabulary, tokens, block, (2 * np.arange(blocks) + 1) * tokens // (2 * blocks) // block * block)
    size, starts = _SHARD_TOKENS * _SHARDS_IN_A_TASK, [stretch.positions[_TEXT] for stretch in survey.stretches]
    tasks = [
        (start, survey.stretches[np.searchsorted(starts, start, "right") - 1 : np.searchsorted(starts, start + size)])
        for start in range(0, tokens, size)
    ]
    with stage("Writing the training shards", len(tasks)) as advance:
        results = engine.map(partial(_write_shards, plan), tasks, advance)
    written, counts = [one for some, _ in results for one in some], sum(counts for _, counts in results)
    digest = hashlib.sha256(repr((vocabulary, [digest for _, digest in written])).encode()).hexdigest()
    listed = [shard for shard, _ in written]
    return Manifest(origin, digest, reading.tokenizer, vocabulary, np.asarray(counts).tolist(), block, listed)


def _commonest(most: int, file: WordFile) -> list[tuple[int, str]]:
    top = (
        pa.table(read_words(file))
        .select(["word", "count"])
        .sort_by([("count", "descending"), ("word", "ascending")])[:most]
    )
    return [(-number, word) for number, word in zip(top["count"].to_pylist(), top["word"].to_pylist(), strict=True)]


def _write_shards(
    plan: _Plan, task: tuple[int, Sequence[PlacedStretch]]
) -> tuple[list[tuple[TrainingShard, str]], Offsets]:
    """Shards begin at fixed places in the text, so they owe nothing to the engine. Each comes with its digest."""
    (start, stretches), size = task, len(plan.vocabulary)
    ids, ends = np.empty(min(_SHARD_TOKENS * _SHARDS_IN_A_TASK, plan.tokens - start), np.int32), []
    lexicon = Lexicon()
    lexicon.add(Strings.join([word.encode() for word in plan.vocabulary]))
    for part, (run,) in (found for stretch in stretches for found in stretch.runs()):
        first, last = max(run.position, start), min(run.position + run.tokens, start + len(ids))
        if first < last:
            known = lexicon.add(shards.read_words(part.shard))
            chosen = run.ids(shards.read_ids(part.shard))[first - run.position : last - run.position]
            ids[first - start : last - start] = np.where(known < size, known, UNKNOWN)[chosen]
            ends.append(run.bounds[(first < run.bounds) & (run.bounds <= last)] - start)
    breaks = np.unique(np.concatenate(ends))
    breaks = breaks[ids[breaks - 1] != BREAK]
    written, counts = [], np.zeros(size, np.int64)
    for first in range(0, len(ids), _SHARD_TOKENS):
        inside = breaks[(first < breaks) & (breaks <= first + _SHARD_TOKENS)] - first
        tokens, name = np.insert(ids[first : first + _SHARD_TOKENS], inside, BREAK), f"{start + first:015}"
        held = plan.held_out[plan.held_out // _SHARD_TOKENS == (start + first) // _SHARD_TOKENS] - start - first
        shards.write_tokens(f"{plan.folder}/{name}", tokens)
        shard = TrainingShard(name, len(tokens), (held + inside.searchsorted(held, "right")).tolist())
        written.append((shard, hashlib.sha256(tokens.tobytes()).hexdigest()))
        counts += np.bincount(tokens, minlength=size)
    return written, counts
