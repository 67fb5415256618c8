"""Runs example.py on a local Dask cluster of two processes, and writes what it found."""

import json
import runpy

import pandas as pd
from dask.distributed import Client, LocalCluster

if __name__ == "__main__":
    options = dict(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address="127.0.0.1:0")
    with LocalCluster(processes=True, **options) as cluster, Client(cluster) as client:
        found = runpy.run_path("example.py")
        model, longer = found["model"], found["longer"]
        scored = found["scored"].compute()
    longer.save_model("longer.json")

    # Only this suite has pyarrow, so Arrow's types are tried here.
    typed = pd.read_csv("rows.csv", dtype_backend="pyarrow")
    for column in model.COLUMNS:
        if column["type"] == "date":
            dates = pd.to_datetime(typed[column["name"]], utc=True, format="mixed")
            typed[column["name"]] = dates.astype("timestamp[us, tz=Asia/Tokyo][pyarrow]")
    with open("found.json", "w") as file:
        json.dump(
            {"scored": scored.to_dict("records"), "longer": model.predict(typed, longer).to_numpy().ravel().tolist()},
            file,
        )
