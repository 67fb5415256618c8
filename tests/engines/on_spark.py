"""Runs example.py on local Spark with two workers, and writes what it found."""

import json
import os
import runpy
import sys

import pandas as pd
from pyspark.sql import SparkSession

os.environ |= {"SPARK_LOCAL_IP": "127.0.0.1", "PYSPARK_PYTHON": sys.executable}
settings = {"spark.driver.host": "127.0.0.1", "spark.ui.enabled": "false", "spark.sql.shuffle.partitions": "2"}
with SparkSession.builder.master("local[2]").config(map=settings).getOrCreate():
    found = runpy.run_path("example.py", run_name="__main__")
    scored = sorted((row.asDict() for row in found["scored"].collect()), key=lambda row: int(row["id"]))
model, longer = found["model"], found["longer"]
longer.save_model("longer.json")
with open("found.json", "w") as file:
    json.dump(
        {"scored": scored, "longer": model.predict(pd.read_csv("rows.csv"), longer).to_numpy().ravel().tolist()}, file
    )
