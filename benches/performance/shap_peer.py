"""Native XGBoost's side of the SHAP benchmark: explains once for each thread count that it reads."""

import json
import sys
import time

import numpy as np
import xgboost


def main() -> None:
    booster = xgboost.Booster(model_file=sys.argv[1])
    data = np.fromfile(sys.argv[2], dtype=np.float32).reshape(-1, booster.num_features())
    for line in sys.stdin:
        booster.set_param("nthread", int(line))
        matrix = xgboost.DMatrix(data)
        start = time.perf_counter()
        values = booster.predict(matrix, pred_contribs=True)
        seconds = time.perf_counter() - start
        print(json.dumps({"seconds": seconds, "loss": float(np.abs(values).mean())}), flush=True)


if __name__ == "__main__":
    main()
