"""XGBoost's side of predicting rows one at a time: goes over them for each line of its input."""

import json
import sys
import time

import numpy as np
import xgboost


def main() -> None:
    booster = xgboost.Booster({"nthread": 1}, model_file=sys.argv[1])
    rows = np.fromfile(sys.argv[2], dtype=np.float32).reshape(-1, 1, booster.num_features())
    for _ in sys.stdin:
        start = time.perf_counter()
        total = sum(float(booster.inplace_predict(row, validate_features=False)[0]) for row in rows)
        seconds = time.perf_counter() - start
        print(json.dumps({"seconds": seconds / len(rows), "loss": total / len(rows)}), flush=True)


if __name__ == "__main__":
    main()
