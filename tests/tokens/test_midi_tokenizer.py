import gzip
import io

import mido
import numpy as np
import pytest
import tables

import lexscale
from lexscale.errors import LexscaleError
from lexscale.text import midi

TUNE = [(0, 96, 0, 64), (96, 144, 0, 61), (144, 176, 0, 72)]  # start, stop, channel and key, at 96 ticks a quarter
BASS = [(0, 192, 1, 48), (0, 1, 9, 38), (100, 196, 1, 0)]
BOTH = ["c3x48", "e4x24", "drum38x1", "cs4x12", "cm1x24", "c5x8"]


def song(*tracks, kind=1, division=96, scale=1, off="note_off"):
    file = mido.MidiFile(type=kind, ticks_per_beat=division)
    for notes in tracks:
        events = [(start, 1, channel, key) for start, _, channel, key in notes]
        events += [(stop, 0, channel, key) for _, stop, channel, key in notes if stop]
        track, now = file.add_track("not a note"), 0
        for time, on, channel, key in sorted(events):
            delay, now = (time - now) * scale, time
            track.append(mido.Message("note_on" if on else off, channel=channel, note=key, velocity=on, time=delay))
    file.save(file=(out := io.BytesIO()))
    return out.getvalue()


def notes(data):
    (documents,) = midi.read_midi(io.BytesIO(data), "a.mid")
    return documents.texts.to_arrow()[0].as_py().split()


def test_the_same_music_has_the_same_tokens_however_it_is_saved():
    assert notes(song(TUNE, BASS)) == BOTH
    assert notes(song(BASS, TUNE, off="note_on")) == BOTH
    assert notes(song(TUNE + BASS, kind=0)) == BOTH
    assert notes(song(TUNE, BASS, division=480, scale=5)) == BOTH
    assert notes(song(TUNE, BASS, division=-24 * 256 + 8)) == BOTH


def test_the_tracks_of_type_2_follow_each_other():
    assert notes(song(TUNE, BASS, kind=2)) == ["e4x24", "cs4x12", "c5x8", "c3x48", "drum38x1", "cm1x24"]


def test_notes_that_overlap_or_never_end():
    assert notes(song([(0, 96, 0, 60), (48, 240, 0, 60), (144, None, 0, 62)])) == ["c4x24", "c4x48", "d4x24"]


def test_any_damage_gives_notes_or_one_line():
    whole, random, messages = song(TUNE, BASS), np.random.default_rng(0), set()
    for size in range(len(whole)):
        with pytest.raises(LexscaleError, match=r"^a\.mid: (not a|a damaged) MIDI file"):
            notes(whole[:size])
    for _ in range(2000):
        data = np.frombuffer(whole, np.uint8).copy()
        data[random.integers(len(data), size=2)] = random.choice([0, 3, 0x51, 0x54, 0x58, 0x59, 0xF0, 0xF4, 0xFF], 2)
        try:
            notes(data.tobytes())
        except LexscaleError as error:
            messages.add(str(error))
    assert len(messages) > 5
    assert all(message.startswith("a.mid: ") and "\n" not in message for message in messages)


def test_a_huge_file_is_refused(monkeypatch):
    monkeypatch.setattr(midi, "LARGEST_FILE", 50)
    with pytest.raises(LexscaleError, match="over 50 bytes"):
        notes(song(TUNE))


def test_analyze(here):
    (here / "a.mid.gz").write_bytes(gzip.compress(song(TUNE, BASS)))
    lexscale.analyze("a.mid.gz", tokenizer="midi", simulations=0, warehouse="w")
    assert sorted(row["word"] for row in tables.rows("w", "word_stats")) == sorted(BOTH)


@pytest.mark.parametrize("tokenizer", ["words", "characters", "regex:.", "code"])
@pytest.mark.parametrize("file", ["a.mid", "unnamed"])
def test_other_tokenizers_refuse_music(tokenizer, file, here):
    (here / file).write_bytes(song(TUNE))
    with pytest.raises(LexscaleError, match=f"{file}: .*--tokenizer midi"):
        lexscale.analyze(file, tokenizer=tokenizer, warehouse="w")


def test_a_real_movement_has_a_token_for_each_note_struck(data):
    path = data / "other/bach-bwv1055-2.mid"
    struck = [m for track in mido.MidiFile(path).tracks for m in track if m.type == "note_on" and m.velocity]
    assert len(notes(path.read_bytes())) == len(struck) > 1000
