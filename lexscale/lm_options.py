"""The settings of the commands that train, sample and judge language models."""

from dataclasses import dataclass

from lexscale import settings
from lexscale.options import InputSettings, ParallelSettings, ReadingSettings, SeedSettings, WarehouseSettings
from lexscale.settings import number, one_of, setting, several, whole_number

_FOLDER = "lexscale-model"
_TEMPERATURE, _CHARACTERS = number(0, 100), whole_number(1, 10**10)


@dataclass(frozen=True)
class TextSettings(ReadingSettings):
    tokenizer: str = setting("characters", settings.text, "NAME", "characters, or one of words for a model of words")
    max_tokens: int | None = setting(None, whole_number(1, 10**15), "N", "cut the text to this length")
    vocabulary: int = setting(10_000, whole_number(1, 10**6), "N", "keep so many of the commonest tokens")


@dataclass(frozen=True)
class PrepareSettings(ParallelSettings, TextSettings, InputSettings):
    out: str = setting(_FOLDER, settings.path, "FOLDER", "the model's folder")


@dataclass(frozen=True)
class RecipeSettings(SeedSettings):
    minutes: float | None = setting(
        None, number(0.001, 10**6), "N", "the time budget (default: 5 minutes or ten epochs)"
    )
    steps: int | None = setting(None, whole_number(1, 10**12), "N", "a budget in steps, which is reproducible")
    layers: int = setting(1, whole_number(1, 16), "N", "stacked LSTM layers")
    hidden: int = setting(384, whole_number(1, 8192), "N", "the width of each")
    embedding: int = setting(32, whole_number(1, 8192), "N", "the width of a token's embedding")
    dropout: float = setting(0.0, number(0, 0.95), "P", "after each layer")
    batch: int = setting(32, whole_number(1, 10**4), "N", "the rows of a batch")
    context: int = setting(20, whole_number(1, 10**4), "N", "the tokens that a gradient goes back through")
    learning_rate: float = setting(0.005, number(0, 1e38), "R", "Adam's highest rate")
    decay: float = setting(0.7, number(0, 1), "P", "the last share of the budget, in which the rate falls to 0")
    beta1: float = setting(0.8, number(0, 0.9999), "B", "Adam's memory of gradients")
    beta2: float = setting(0.99, number(0, 0.999999), "B", "and of their squares")
    clip: float = setting(1.0, number(1e-6, 1e38), "N", "the greatest norm of a gradient")


@dataclass(frozen=True)
class DeviceSettings:
    device: str | None = setting(None, one_of("cpu", "cuda"), "cpu|cuda", "default: cuda if there is one")


@dataclass(frozen=True)
class TrainSettings(PrepareSettings, DeviceSettings, RecipeSettings):
    mixed_precision: bool = setting(True, settings.switch, "", "use 16 bits where the hardware gains from it (default)")


@dataclass(frozen=True)
class SamplingSettings(DeviceSettings, SeedSettings):
    prompt: str = setting("", settings.any_text, "TEXT", "what each sample follows")


@dataclass(frozen=True)
class GenerateSettings(SamplingSettings):
    model: str = setting(_FOLDER, settings.path, "MODEL", "a folder that lexscale train wrote")
    characters: int = setting(2000, _CHARACTERS, "N", "the length of the text, in all")
    temperature: float = setting(1.0, _TEMPERATURE, "T", "lower is safer and more repetitive; 0 takes the likeliest")
    streams: int = setting(
        1, whole_number(1, 10**4), "N", "sample so many separate texts at once, which is faster; they print as JSONL"
    )


@dataclass(frozen=True)
class EvaluateSettings(ReadingSettings, SamplingSettings):
    sources: tuple[str, ...] = setting(
        (), settings.paths, "MODEL|PATH", "a model's folder, hf:NAME, or files of generated or translated text"
    )
    reference: tuple[str, ...] = setting(
        (), settings.paths, "PATH", "human text to judge against; may be repeated (default: an LSTM's training text)"
    )
    reference_column: str | None = setting(
        None, settings.column, "NAME", "the column that holds the reference's text (default: as --text-column)"
    )
    reference_corpus: str | None = setting(None, settings.name, "NAME", "a corpus in the warehouse, as the reference")
    corpus: str | None = setting(None, settings.name, "NAME", "the name in the tables (default: the source's)")
    group_by: str = setting("corpus", settings.column, "corpus|file|folder|COLUMN", "which samples form one text")
    warehouse: str = setting(WarehouseSettings.warehouse, settings.path, "PATH", "the folder that holds the tables")
    temperature: tuple[float, ...] = setting(
        (), several(_TEMPERATURE, ","), "T", "one or several to sample a model at (default: 0.5,0.8,1)"
    )
    characters: int | None = setting(
        None, _CHARACTERS, "N", "to sample at each (default: 500,000, or 50,000 from a Hugging Face model)"
    )
    sample_tokens: int = setting(256, whole_number(8, 10**5), "N", "the length of a Hugging Face model's samples")
    tokenizer: str = setting("words", settings.text, "NAME", "what the laws count")
    segment_length: int | None = setting(
        None, whole_number(2, 10**7), "N", "tokens in each segment (default: 5620, or less if samples are short)"
    )
