"""A MIDI file as a document of notes, one to a line. docs/tokenizers.md says what a note's token is."""

import io
from collections import defaultdict, deque
from collections.abc import Iterator
from typing import IO, NamedTuple

import mido

from lexscale.errors import LexscaleError
from lexscale.text.documents import Documents
from lexscale.text.strings import Notes

LARGEST_FILE = 16_000_000  # bytes; a symphony's movement takes under 300,000
_CLOCKS = 24  # to a quarter note, which counts both triplets and 32nd notes in whole numbers
_DRUMS = 9  # the channel on which a key is an instrument and not a pitch
_NAMES = ("c", "cs", "d", "ds", "e", "f", "fs", "g", "gs", "a", "as", "b")


class _Note(NamedTuple):
    """In the order by which notes are sorted, so that how they are shared among tracks does not matter."""

    start: int
    is_drum: bool
    key: int
    ticks: int


def read_midi(stream: IO[bytes], name: str) -> Iterator[Documents]:
    song = _parse(stream.read(LARGEST_FILE + 1), name)
    tracks, quarter = [list(_notes(track)) for track in song.tracks], _ticks_per_quarter(song.ticks_per_beat)
    if song.type != 2:  # The tracks of type 2 are separate pieces, and the others' sound together.
        tracks = [[note for track in tracks for note in track]]
    tokens = [_token(note, quarter) for track in tracks for note in sorted(track)]
    yield Documents(Notes.join(["\n".join(tokens).encode()]))


def _parse(data: bytes, name: str) -> mido.MidiFile:
    if not data.startswith(b"MThd"):
        raise LexscaleError(f"{name}: not a MIDI file; leave it out with --exclude, or choose another --tokenizer")
    if len(data) > LARGEST_FILE:
        raise LexscaleError(f"{name}: a MIDI file of over {LARGEST_FILE:,} bytes; split it, or leave it out")
    try:
        song = mido.MidiFile(file=io.BytesIO(data))
        if not _ticks_per_quarter(song.ticks_per_beat):
            raise ValueError("its unit of time is zero")
    except (EOFError, OSError, ValueError, LookupError, mido.KeySignatureError) as error:
        cause = "it ends too soon" if isinstance(error, EOFError) else str(error)
        raise LexscaleError(f"{name}: a damaged MIDI file ({cause}); replace it, or leave it out") from None
    return song


def _ticks_per_quarter(division: int) -> float:
    """A negative division counts frames a second and ticks a frame. It has no beat, so take 120 to the minute."""
    return division if division >= 0 else -(division >> 8) * (division & 0xFF) / 2


def _notes(track: mido.MidiTrack) -> Iterator[_Note]:
    now, sounding = 0, defaultdict[tuple[int, int], deque[int]](deque)
    for message in track:
        now += message.time
        if message.type in ("note_on", "note_off"):
            starts = sounding[message.channel, message.note]
            if message.type == "note_on" and message.velocity:
                starts.append(now)
            elif starts:
                start = starts.popleft()
                yield _Note(start, message.channel == _DRUMS, message.note, now - start)
    for (channel, key), starts in sounding.items():
        yield from (_Note(start, channel == _DRUMS, key, now - start) for start in starts)


def _token(note: _Note, quarter: float) -> str:
    octave, step = divmod(note.key, 12)
    pitch = f"drum{note.key}" if note.is_drum else f"{_NAMES[step]}{octave - 1 if octave else 'm1'}"
    return f"{pitch}x{max(int(note.ticks * _CLOCKS / quarter + 0.5), 1)}"
