"""Native XGBoost's side of the benchmark: trains once for each thread count that it reads."""

import json
import sys
import time
from typing import Any

import numpy as np
import xgboost


def time_training(job: dict[str, Any], values: np.ndarray, threads: int) -> dict[str, float]:
    rows, total, cols = job["rows"], job["rows"] + job["heldOutRows"], job["cols"]
    data, labels = values[: total * cols].reshape(total, cols), values[total * cols :]
    params = {**job["params"], "tree_method": "hist", "nthread": threads}

    start = time.perf_counter()
    matrix = xgboost.QuantileDMatrix(data[:rows], labels[:rows], nthread=threads)
    booster = xgboost.train(params, matrix, job["rounds"])
    seconds = time.perf_counter() - start

    predicted = booster.inplace_predict(data[rows:]).astype(np.float64)
    log_loss = -np.log(np.where(labels[rows:] == 1, predicted, 1 - predicted)).mean()
    return {"seconds": seconds, "loss": float(log_loss)}


def main() -> None:
    job, values = json.loads(sys.argv[1]), np.fromfile(sys.argv[2], dtype=np.float32)
    for line in sys.stdin:
        print(json.dumps(time_training(job, values, int(line))), flush=True)


if __name__ == "__main__":
    main()
