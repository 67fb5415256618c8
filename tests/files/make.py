"""Writes the files beside it. It needs pandas, pyarrow, openpyxl and XlsxWriter."""

import datetime as dt
import decimal
import os

import numpy as np
import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

os.chdir(os.path.dirname(os.path.abspath(__file__)))
ROWS = 24
n = np.arange(ROWS)
frame = pd.DataFrame(
    {
        "id": 9007199254740993 + 2 * n,
        "size": np.where(n % 7 == 3, np.nan, np.round(np.sin(n) * 100, 3)),
        "2024": pd.array([None if i % 9 == 0 else i * i - 5 for i in n], dtype="Int64"),
        "share": (n / 10).astype("float32"),
        "zip": [f"{i % 4:05d}" for i in n],
        "city": pd.Categorical([["Zürich", "東京", 'a "b", c', None][i % 4] for i in n]),
        "paid": n % 3 == 0,
        "seen": pd.Timestamp("2024-03-05 14:30:15") + pd.to_timedelta(n * 7, unit="h"),
        "day": [None if i == 2 else dt.date(1969, 12, 20) + dt.timedelta(int(i)) for i in n],
    }
)
frame.to_csv("clean.csv", index=False)

# A shuffled frame has its index saved as a column.
indexed = frame.set_axis(n * 7 % ROWS)
indexed.to_parquet("snappy.parquet")
for codec in ["gzip", "zstd", "brotli", "lz4"]:
    frame.to_parquet(f"{codec}.parquet", compression=codec, data_page_version="2.0")
frame.to_parquet("groups.parquet", row_group_size=10, use_deprecated_int96_timestamps=True)

frame.to_feather("lz4.feather")
frame.to_feather("zstd.feather", compression="zstd")
table = pa.Table.from_pandas(frame).replace_schema_metadata()
with pa.ipc.new_stream("stream.arrows", table.schema) as writer:
    writer.write_table(table, max_chunksize=10)

dates = dict(date_format="iso", date_unit="s", double_precision=6)
for orient in ["records", "columns", "index", "split"]:
    indexed.to_json(f"json/{orient}.json", orient=orient, **dates)
frame.to_json("json/table.json", orient="table", index=False, **dates)
frame.to_json("json/lines.jsonl", orient="records", lines=True, **dates)

# Excel keeps 15 digits of a number, so people store identifiers as text.
sheet = frame.astype({"id": str, "share": "float64"}).round({"share": 6})
sheet.to_excel("plain.xlsx", index=False, engine="xlsxwriter")
with pd.ExcelWriter("report.xlsx", engine="openpyxl") as writer:
    sheet.to_excel(writer, sheet_name="Sales", index=False, startrow=2, startcol=1)
    book = writer.book
    book["Sales"]["A1"] = "Sales report"
    book["Sales"].insert_rows(9)
    book.create_sheet("Empty")
    odd = book.create_sheet("Odd")
    odd.append(["time", "rate", "amount"])
    odd.append([dt.time(14, 30), 0.125, "#DIV/0!"])
    odd.append([dt.time(0, 0, 1), 0.5, 1e-7])
    odd["B2"].number_format = "0.0%"
    book.create_sheet("Far")["XFD1048576"] = 1

old = openpyxl.Workbook()
old.epoch = openpyxl.utils.datetime.CALENDAR_MAC_1904
old.active.append(["day", "n"])
old.active.append([dt.date(2024, 3, 5), 1])
old.save("1904.xlsx")

kinds = pa.table(
    {
        "user": [{"age": 30, "home": {"since": dt.date(2020, 1, 2)}, "pets": [1]}, None],
        "tags": [["a"], []],
        "blob": [b"\xff", None],
        "price": pa.array([decimal.Decimal("-12.50"), None], pa.decimal128(9, 2)),
        "zoned": pa.array([1709649015123456789, None], pa.timestamp("ns", "Asia/Tokyo")),
        "time": [dt.time(14, 30), None],
        "huge": pa.array([2**64 - 1, 1], pa.uint64()),
        "half": pa.array(np.array([0.5, 2], "float16")),
        "none": pa.nulls(2),
        "grade": pd.Categorical([3, 1]),
    }
)
notes = pa.Table.from_pandas(pd.DataFrame({"grade": pd.Categorical([3, 1])})).schema.metadata
pq.write_table(kinds.replace_schema_metadata(notes), "kinds.parquet", store_schema=True)
with pa.ipc.new_file("kinds.arrow", kinds.schema) as writer:
    writer.write_table(kinds)

# Long enough for packed blocks that refer to earlier ones.
long = pd.DataFrame({"n": np.arange(70_000) % 5})
long.to_feather("long.feather", chunksize=70_000)
long.to_parquet("long.parquet", use_dictionary=False, compression="zstd")
pq.write_table(pa.table({"n": pa.nulls(2**25 + 1)}), "bomb.parquet", row_group_size=2**26, max_rows_per_page=2**26)


periods = {name: pd.period_range("2020-01-08", periods=3, freq=name) for name in "YQMWD"}
texts = {
    "version": ["3.10", "3.9", "3.8"],
    "phone": ["+4420794601", "+4420794602", "+3314268530"],
    "price": ["1.50", "2.00", "19.99"],
}
pd.DataFrame(periods | texts).to_parquet("periods.parquet")
