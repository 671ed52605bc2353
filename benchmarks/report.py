"""The time and size of "lexscale report" on large synthetic warehouses, start-up included.

python benchmarks/report.py
"""

import sys
import tempfile
from pathlib import Path

from processes import measured

from lexscale.cli.output import print_table

sys.path += [str(Path(__file__).parents[1] / folder) for folder in ("tests", "tests/report")]
import warehouses


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        books, page = warehouses.books(folder), folder / "report.html"
        cases = {
            "one text of 3 million types": warehouses.multiplied(books, folder / "types", 1, 1),
            "1,000 texts": warehouses.multiplied(books, folder / "texts", 1, 1000),
            "300 corpora of 3 texts": warehouses.multiplied(books, folder / "corpora", 300, 3),
        }
        warehouses.with_vocabulary(folder / "types", 3 * 10**6)
        rows = []
        for name, warehouse in cases.items():
            run = measured([sys.executable, "-m", "lexscale", "report", f"--warehouse={warehouse}", f"--out={page}"])
            rows.append([name, f"{run.seconds:.1f}", f"{page.stat().st_size / 1e6:.1f}"])
    print_table(["warehouse", "time (s)", "page (MB)"], rows, (1, 2))


if __name__ == "__main__":
    main()
