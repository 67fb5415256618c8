"""`measure COMMAND...` gives a command's time and peak memory. `predict MODEL FILE OUT` is the peer."""

import json
import resource
import subprocess
import sys
import time


def measure(*command: str) -> None:
    start = time.perf_counter()
    printed = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    print(json.dumps({"seconds": time.perf_counter() - start, "megabytes": peak / 1e6, "printed": printed}))


def predict(model: str, path: str, out: str) -> None:
    import pandas as pd
    import xgboost

    start = time.perf_counter()
    booster = xgboost.Booster(model_file=model)
    labels = [name for name, kind in zip(booster.feature_names, booster.feature_types) if kind == "c"]
    rows = pd.read_csv(path, dtype=dict.fromkeys(labels, "category"))
    rows["prediction"] = booster.inplace_predict(rows[booster.feature_names])
    print(time.perf_counter() - start)
    rows.to_csv(out, index=False)


{"measure": measure, "predict": predict}[sys.argv[1]](*sys.argv[2:])
