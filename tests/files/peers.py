"""Writes `peers/`: one simulated table as each program saves it, and some harder files.

It needs pandas, pyarrow, fastparquet, Polars, DuckDB, openpyxl and XlsxWriter, and on PATH
`soffice` and an `Rscript` that has nanoparquet, writexl and openxlsx.
"""

import datetime as dt
import os
import subprocess
import tempfile
from decimal import Decimal

import duckdb
import openpyxl
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq

os.chdir(os.path.join(os.path.dirname(os.path.abspath(__file__)), "peers"))
table = pa.table(
    {
        "version": ["3.1", "3.10", "3.9", "3.1"],
        "land": ["NA", None, "Zürich & <東京> 😀", "NA"],
        "digits": ["12", "7.5", None, "3"],
        "n": [1, None, -3, 40000],
        "x": [0.1, 1.234, None, -1e-7],
        "paid": [True, False, None, True],
        "day": [dt.date(2024, 3, 5), dt.date(1969, 12, 31), None, dt.date(9999, 12, 31)],
        "seen": [dt.datetime(2024, 3, 5, 14, 30, 15), None, None, dt.datetime(2001, 1, 1, 0, 0, 1)],
        "none": pa.nulls(4, pa.float64()),
    }
)
frame, polars = table.to_pandas(), pl.from_arrow(table)

for codec in ["none", "snappy", "gzip", "zstd", "brotli", "lz4"]:
    pq.write_table(table, f"pyarrow/{codec}.parquet", compression=codec, write_page_checksum=True)
    name = "uncompressed" if codec == "none" else codec
    polars.write_parquet(f"polars/{codec}.parquet", compression=name)
    duckdb.sql(f"copy polars to 'duckdb/{codec}.parquet' (compression {name})")
duckdb.sql("copy polars to 'duckdb/v2.parquet' (parquet_version v2)")
older = frame.astype({"day": "datetime64[ms]", "paid": "boolean", "version": object})
older.to_parquet("fastparquet-lz4.parquet", engine="fastparquet", compression="lz4")
for codec in ["uncompressed", "lz4", "zstd"]:
    polars.write_ipc(f"polars/{codec}.arrow", compression=codec)
polars.write_ipc_stream("polars/stream.arrow", compression="lz4")
polars.write_excel("polars/table.xlsx")
frame.to_excel("pandas-openpyxl.xlsx", index=False, engine="openpyxl")


def resave(source: str, target: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(["soffice", "--convert-to", "xlsx", "--outdir", folder, source], check=True)
        with open(os.path.join(folder, source), "rb") as saved, open(target, "wb") as copy:
            copy.write(saved.read())


resave("pandas-openpyxl.xlsx", "libreoffice-table.xlsx")
R = """
d <- as.data.frame(nanoparquet::read_parquet("pyarrow/none.parquet"))
for (codec in c("snappy", "gzip", "zstd"))
  nanoparquet::write_parquet(d, paste0("r-", codec, ".parquet"), compression = codec)
writexl::write_xlsx(d, "r-writexl.xlsx")
openxlsx::write.xlsx(d, "r-openxlsx.xlsx")
"""
subprocess.run(["Rscript", "-e", R], check=True, env={**os.environ, "TZ": "UTC", "LANG": "C.UTF-8"})

kinds = pl.DataFrame(
    {
        "grade": pl.Series(["3", "1"], dtype=pl.Categorical),
        "wait": pl.Series([2**60, 5], dtype=pl.Duration("ns")),
        "account": pl.Series([Decimal(10**20 + 1), Decimal(10**20 + 2)], dtype=pl.Decimal(38, 0)),
        "price": pl.Series([Decimal("-0.07"), Decimal("12.5")], dtype=pl.Decimal(38, 18)),
        "last": [dt.datetime.max, dt.datetime(1969, 12, 31, 23, 59, 59, 999_999)],
    }
)
kinds.write_parquet("kinds.parquet")
kinds.write_ipc("kinds.arrow")
pd.DataFrame({"x": [5, 6]}, pd.RangeIndex(2001, 2005, 2, name="year")).to_feather("index.arrow")

book = openpyxl.Workbook()
book.active.title = "Sheet1"
for line in ["Simulated sales", "Amounts are in euros.", "Updated each week."]:
    book.active.append([line])
terms = book.create_sheet("Sheet2")
for row in [("column", "type", "meaning"), ("region", "text", "Where"), ("shop", "text", "Which"),
            ("units", "count", "How many"), ("open", "hours", "How long")]:
    terms.append(row)
sheet = book.create_sheet("Sheet3")
header = ("region", "shop", "units", "open")
for row in [("Sales",), (), header, ("north", "a", 1, 0.25), (None, "b", 2, 1.5),
            ("north total", None, 3), header, ("south", "c", 10, 0.5), (None, "d", 20, 0.75),
            ("south total", None, 30), ("Total", None, 33), (), ("Source: simulated",)]:
    sheet.append(row)
for cell in sheet["D"]:
    cell.number_format = "h:mm"
sheet.merge_cells("A4:A5")
sheet.merge_cells("A8:A9")
book.save("report.xlsx")
resave("report.xlsx", "report-resaved.xlsx")

columns = pd.MultiIndex.from_product([["cost", "gain"], ["min", "max"]])
pd.DataFrame([[1, 2, 3, 4], [5, 6, 7, 8]], pd.Index(["a", "b"], name="id"), columns).to_excel("levels.xlsx")
