"""What a run says of the files that it could not read, or was told to leave out."""

from collections.abc import Mapping, Sequence

from lexscale.errors import LexscaleError
from lexscale.options import AnalyzeSettings
from lexscale.pipeline.inputs import Inputs
from lexscale.progress import log
from lexscale.text.sources import EXCLUDED, is_excluded
from lexscale.warehouse.schemas import FileRow

_ALONE = " (for this file alone, use --metadata: a CSV of path,encoding)"


def sort_out(left_out: Mapping[str, str], inputs: Inputs, options: AnalyzeSettings) -> dict[str, str]:
    """The faults of whole files, if the run may go on without those. The rest are members of archives.

    An error names every file, so that they can all be mended before the next try.
    """
    faults = {source.path: left_out[source.path] for source in inputs.sources if source.path in left_out}
    if options.skip_unreadable and len(faults) < len(inputs.sources):
        for path in sorted(faults):
            log.warning("Skipped %s", faults[path])
    elif faults:
        # Where other files can be read as they are, --encoding would garble them.
        mixed, lines = len(faults) < len(inputs.sources), [faults[path] for path in sorted(faults)]
        lines = [line + _ALONE * (mixed and "--encoding" in line) for line in lines]
        if len(lines) == 1:
            raise LexscaleError(lines[0])
        error = LexscaleError(
            f"{len(faults):,} files cannot be read; mend them, give each its encoding with --metadata, "
            "or leave them out with --exclude or --skip-unreadable"
        )
        for line in lines:
            error.add_note(line)
        raise error
    return faults


def warn_of_idle_globs(exclude: Sequence[str], files: Sequence[FileRow]) -> None:
    for pattern in exclude:
        if not any(row.skipped == EXCLUDED and is_excluded(row.path, [pattern]) for row in files):
            log.warning("--exclude %s matches no file, so it left nothing out", pattern)
