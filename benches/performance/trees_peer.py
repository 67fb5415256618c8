"""A native trainer's side of the benchmark: trains once for each thread count that it reads."""

import json
import resource
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import catboost
import lightgbm
import numpy as np
import pandas as pd
import scipy.sparse
import xgboost

Job = dict[str, Any]
Predict = Callable[[Any], np.ndarray]


def load(job: Job, folder: Path) -> tuple[Any, np.ndarray]:
    """The features and labels of the training rows and then the held-out ones."""
    total, cols = job["rows"] + job["heldOutRows"], job["cols"]
    if job["form"] == "csv":
        frame = pd.concat([pd.read_csv(folder / name) for name in ("train.csv", "test.csv")])
        texts = frame.select_dtypes(exclude="number").columns
        frame = frame.astype(dict.fromkeys(texts, "category"))
        return frame.drop(columns="label"), frame["label"].to_numpy()
    values = np.fromfile(folder / "values.f32", dtype=np.float32)
    data, labels = values[:-total], values[-total:]
    if job["form"] == "dense":
        return data.reshape(total, cols), labels
    data, indices = np.split(data, 2)
    starts = np.arange(total + 1) * (len(data) // total)
    return scipy.sparse.csr_matrix((data, indices.astype(np.int32), starts), (total, cols)), labels


def train_xgboost(job: Job, data: Any, labels: np.ndarray, threads: int) -> Predict:
    params = {"objective": "binary:logistic", "max_depth": job["depth"], "eta": job["eta"], "nthread": threads}
    if job["classes"] > 2:
        params |= {"objective": "multi:softprob", "num_class": job["classes"]}
    matrix = xgboost.QuantileDMatrix(data, labels, nthread=threads, enable_categorical=True)
    return xgboost.train(params, matrix, job["rounds"]).inplace_predict


def train_lightgbm(job: Job, data: Any, labels: np.ndarray, threads: int) -> Predict:
    """With XGBoost's limits on a tree, so that all grow the same kind."""
    params = {
        "objective": "binary",
        "max_depth": job["depth"],
        "num_leaves": 2 ** job["depth"],
        "learning_rate": job["eta"],
        "min_data_in_leaf": 1,
        "min_sum_hessian_in_leaf": 1,
        "lambda_l2": 1,
        "num_threads": threads,
        "verbose": -1,
    }
    if job["classes"] > 2:
        # Its hessians are scaled by k / (k - 1) where XGBoost's are by 2, so this makes equal steps.
        rate = job["eta"] * job["classes"] / (job["classes"] - 1) / 2
        params |= {"objective": "multiclass", "num_class": job["classes"], "learning_rate": rate}
    booster = lightgbm.train(params, lightgbm.Dataset(data, labels), job["rounds"])
    return lambda rows: booster.predict(rows, num_threads=threads)


def train_catboost(job: Job, data: Any, labels: np.ndarray, threads: int) -> Predict:
    """Its own symmetric trees, of the same depth, on all the rows as the others' are."""
    categories = list(data.select_dtypes("category").columns) if job["form"] == "csv" else None
    model = catboost.CatBoostClassifier(
        iterations=job["rounds"],
        depth=job["depth"],
        learning_rate=job["eta"],
        bootstrap_type="No",
        cat_features=categories,
        thread_count=threads,
        verbose=False,
        allow_writing_files=False,
    ).fit(data, labels)
    return lambda rows: model.predict_proba(rows, thread_count=threads)


def peak_bytes() -> int:
    """On Linux, `getrusage` would start from the peak of the process that started this one."""
    if sys.platform != "linux":
        return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return 1024 * int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0])


def main() -> None:
    train = {"xgboost": train_xgboost, "lightgbm": train_lightgbm, "catboost": train_catboost}[sys.argv[1]]
    job, before = json.loads(sys.argv[2]), peak_bytes()
    (data, labels), rows = load(job, Path(sys.argv[3])), job["rows"]
    training, held_out, truth = data[:rows], data[rows:], labels[rows:].astype(int)
    for line in sys.stdin:
        start = time.perf_counter()
        predict = train(job, training, labels[:rows], int(line))
        trained = time.perf_counter()
        if job["predicts"]:
            predict(training)
        answer = {"seconds": trained - start, "predicting": time.perf_counter() - trained}
        chances = predict(held_out).astype(np.float64)
        chances = chances if chances.ndim == 2 else np.stack([1 - chances, chances], axis=1)
        loss = float(-np.log(chances[np.arange(len(truth)), truth]).mean())
        print(json.dumps({**answer, "loss": loss, "bytes": peak_bytes() - before}), flush=True)


if __name__ == "__main__":
    main()
