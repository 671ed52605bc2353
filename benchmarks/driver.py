"""The driver's share of a run far larger than this machine could do: its plans and its records, with no input.

    python benchmarks/driver.py [--terabytes 10] [--files 100000] [--workers 400]

The real planning code runs on a made-up listing, and on one made-up shard for each piece, at 6 bytes a token.
"""

import argparse
import pickle
import resource
import tempfile
import time
import uuid

from lexscale.cli.output import print_table
from lexscale.engines.local import LocalEngine
from lexscale.pipeline.grouping import Grouping
from lexscale.pipeline.inventory import Inventory, Stamp, parts_of, recipe_of
from lexscale.pipeline.repacking import repack
from lexscale.pipeline.sharding import Extent
from lexscale.pipeline.stretches import plan_stretches
from lexscale.text.documents import Reading, Source
from lexscale.text.pieces import plan_pieces
from lexscale.warehouse import schemas
from lexscale.warehouse.codec import encode
from lexscale.warehouse.folder import Warehouse
from lexscale.warehouse.staging import Staging


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--terabytes", type=float, default=10)
    parser.add_argument("--files", type=int, default=100_000)
    parser.add_argument("--workers", type=int, default=400)
    args = parser.parse_args()
    start, size, warehouse = (
        time.perf_counter(),
        int(args.terabytes * 1e12 / args.files),
        Warehouse("s3://bucket/lexscale"),
    )
    sources = [Source(f"s3://bucket/crawl/{n:08}.jsonl", size, f"{size}:{n}", "utf-8") for n in range(args.files)]
    stamps = {source.path: Stamp(source.fingerprint, recipe_of(source, Reading())) for source in sources}
    pieces, results = plan_pieces(sources, Reading(), args.workers, None), []
    for piece in pieces:
        shard, row, extents = f"shards/c{0:016}/{uuid.uuid4().hex}", 0, []
        for part in piece:
            tokens = ((part.stop or size) - part.start) // 6
            extents.append(
                Extent(part.source.path, shard, 500 * row, tokens, row, tokens // 500, False, 500, 2**60, 500)
            )
            row += tokens // 500
        results.append(extents)
    extents = [extent for some in results for extent in some]
    inventory = Inventory.of("", stamps, {}, repack(LocalEngine(), warehouse, "", extents, extents, None))
    journal = len(encode([parts_of(inventory.shards), inventory]))
    grouping = Grouping("language", "crawl", "s3://bucket/crawl", dict.fromkeys(stamps, "en"))
    stretches = plan_stretches(warehouse, inventory.spans, grouping, args.workers, None)
    with tempfile.TemporaryDirectory() as folder:
        Staging(folder, "crawl", "run").rows(schemas.SPANS, map(vars, inventory.spans))
    sent = {"pieces sent": pieces, "results of ingest": results, "stretches sent": stretches}
    rows = [
        [name, f"{len(tasks):,}", f"{sum(len(pickle.dumps(one)) for one in tasks) / 1e6:,.0f} MB"]
        for name, tasks in sent.items()
    ]
    rows += [["spans in the journal", f"{len(extents):,}", f"{journal / 1e6:,.0f} MB"]]
    print_table(["", "number", "size"], rows, (1, 2))
    print(f"{time.perf_counter() - start:.0f} s, in {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6:.1f} GB")


if __name__ == "__main__":
    main()
