"""A native reader's side of the benchmarks of files.

Given one path, it reads that file with each library that a line of its input names.
Given more, it writes the first, a CSV, in the formats of the others.
"""

import json
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import pandas as pd
import polars as pl
import pyarrow.feather
import pyarrow.parquet

READERS: dict[tuple[str, str], Callable[[Path], Any]] = {
    ("pandas", ".csv"): pd.read_csv,
    ("polars", ".csv"): pl.read_csv,
    ("polars", ".parquet"): pl.read_parquet,
    ("polars", ".arrow"): pl.read_ipc,
    ("polars", ".xlsx"): pl.read_excel,
    ("pyarrow", ".parquet"): pyarrow.parquet.read_table,
    ("pyarrow", ".arrow"): pyarrow.feather.read_table,
}

WORKBOOK_ROWS = 50_000


def convert(source: Path, target: Path) -> None:
    """With the settings that pandas' users get."""
    frame = pl.read_csv(source)
    if target.suffix == ".parquet":
        pyarrow.parquet.write_table(frame.to_arrow(), target)
    elif target.suffix == ".arrow":
        pyarrow.feather.write_feather(frame.to_arrow(), target)
    else:
        frame.head(WORKBOOK_ROWS).write_excel(target)


def main() -> None:
    path, *targets = map(Path, sys.argv[1:])
    for target in targets:
        convert(path, target)
    for library in [] if targets else map(str.strip, sys.stdin):
        start = time.perf_counter()
        frame = READERS[library, path.suffix](path)
        seconds = time.perf_counter() - start
        print(json.dumps({"seconds": seconds, "loss": float(frame["x0"].to_numpy().max())}), flush=True)
        del frame


if __name__ == "__main__":
    main()
