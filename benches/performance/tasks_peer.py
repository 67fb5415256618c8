"""XGBoost's side of the tasks benchmark. It trains for each thread count that it reads, and scores all sides."""

import json
import sys
import time
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import xgboost

Job = dict[str, Any]


def split(job: Job, table: pd.DataFrame) -> tuple[pd.DataFrame, dict[str, Any]]:
    """The features, and what XGBoost takes beside them."""
    roles = job["roles"]
    target = table[roles["target"]]
    info = {"label": target.to_numpy()}
    if "event" in roles:
        came = table[roles["event"]] == 1
        info = {"label": target.where(came, -target), "label_lower_bound": target, "label_upper_bound": target.where(came, np.inf)}
    for ours, theirs in [("group", "qid"), ("offset", "base_margin")]:
        info |= {theirs: table[roles[ours]].to_numpy()} if ours in roles else {}
    return table.drop(columns=np.hstack(list(roles.values()))).astype(np.float32), info


def concordance(risks: np.ndarray, times: np.ndarray, came: np.ndarray) -> float:
    is_later = (times > times[came, None]) | ((times == times[came, None]) & ~came)
    return float((1 + np.sign(risks[came, None] - risks)[is_later].mean()) / 2)


def score(job: Job, test: pd.DataFrame, margins: np.ndarray) -> float:
    """By XGBoost's own metric, of a model that has no trees and starts from these margins."""
    features, info = split(job, test)
    if job["metric"] == "concordance":
        sign = 1 if job["params"]["objective"] == "survival:cox" else -1
        return concordance(sign * margins, info["label_lower_bound"].to_numpy(), np.isfinite(info["label_upper_bound"].to_numpy()))
    matrix = xgboost.DMatrix(features, **info | {"base_margin": margins.reshape(len(test), -1)})
    booster = xgboost.train({"objective": job["params"]["objective"], "eval_metric": job["metric"]}, matrix, 0)
    return float(booster.eval(matrix).split(":")[1])


def judge(job: Job, test: pd.DataFrame, folder: Path) -> Job:
    """Our two models' scores, and how far XGBoost's predictions from the first are from ours."""
    fixed, automatic, values = (np.fromfile(folder / f"{name}.f32", dtype=np.float32) for name in ["fixed", "automatic", "values"])
    ours, offset = xgboost.Booster(model_file=folder / "fixed.json"), job["roles"].get("offset")
    theirs = ours.predict(xgboost.DMatrix(test[ours.feature_names], base_margin=test[offset] if offset else None)).ravel()
    gap = float((np.abs(theirs - values) / np.maximum(1, np.abs(values))).max())
    return {"fixed": score(job, test, fixed), "automatic": score(job, test, automatic), "gap": gap}


def main() -> None:
    xgboost.set_config(verbosity=0)
    job, folder = json.loads(sys.argv[1]), Path(sys.argv[2])
    training, test = (pd.read_csv(folder / f"{job['table']}-{part}.csv") for part in ["train", "test"])
    (features, info), (held_out, held_info) = split(job, training), split(job, test)
    for line in sys.stdin:
        start = time.perf_counter()
        matrix = xgboost.QuantileDMatrix(features, nthread=int(line), **info)
        booster = xgboost.train(job["params"] | {"nthread": int(line)}, matrix, job["rounds"])
        seconds = time.perf_counter() - start
        margins = booster.predict(xgboost.DMatrix(held_out, **held_info), output_margin=True)
        print(json.dumps({"seconds": seconds, "loss": score(job, test, margins), **judge(job, test, folder)}), flush=True)


if __name__ == "__main__":
    main()
