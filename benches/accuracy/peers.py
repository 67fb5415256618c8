"""Scores one peer on tables that export.py has written, and times its training.

The arguments are the peer, its threads, and the list that export.py takes.
"""

import json
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import catboost
import lightgbm
import numpy as np
import optuna
import pandas as pd
import scipy.sparse
import xgboost
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.model_selection import GridSearchCV, KFold
from sklearn.preprocessing import OneHotEncoder, StandardScaler

# The scikit-learn classes of XGBoost and LightGBM train this many rounds.
ROUNDS = 100
TRIALS = 40
FOLDS = 4
MIN_PROBABILITY = 1e-15

Choice = dict[str, Any]


@dataclass
class Task:
    """Labels are text, and a gap among them is NaN. `classes` is 0 for an amount."""

    train: pd.DataFrame
    labels: np.ndarray
    test: pd.DataFrame
    classes: int
    text: list[str]
    threads: int

    def label_columns(self) -> list[str]:
        return [name for name in self.train if not pd.api.types.is_numeric_dtype(self.train[name])]

    def with_categories(self) -> list[pd.DataFrame]:
        """Both tables with the first one's levels. Any other level is missing."""
        parts = [self.train.copy(), self.test.copy()]
        for name in self.label_columns():
            levels = sorted(self.train[name].dropna().unique())
            for part in parts:
                part[name] = pd.Categorical(part[name].where(part[name].isin(levels)), levels)
        return parts

    def xgboost_params(self) -> dict[str, Any]:
        usual = {0: "reg:squarederror", 2: "binary:logistic"}
        return {
            "objective": usual.get(self.classes, "multi:softprob"),
            "num_class": self.classes if self.classes > 2 else 0,
            "nthread": self.threads,
        }


def default_xgboost(task: Task) -> np.ndarray:
    train, test = task.with_categories()
    matrix = xgboost.QuantileDMatrix(train, task.labels, enable_categorical=True)
    return xgboost.train(task.xgboost_params(), matrix, ROUNDS).inplace_predict(test)


def default_lightgbm(task: Task) -> np.ndarray:
    train, test = task.with_categories()
    params = {
        "objective": {0: "regression", 2: "binary"}.get(task.classes, "multiclass"),
        "num_class": task.classes if task.classes > 2 else 1,
        "num_threads": task.threads,
        "verbosity": -1,
    }
    booster = lightgbm.train(params, lightgbm.Dataset(train, task.labels), ROUNDS)
    return np.asarray(booster.predict(test))


def default_catboost(task: Task) -> np.ndarray:
    names = task.label_columns()
    train, test = (part.fillna(dict.fromkeys(names, "")) for part in (task.train, task.test))
    kind = catboost.CatBoostClassifier if task.classes else catboost.CatBoostRegressor
    model = kind(thread_count=task.threads, verbose=0, allow_writing_files=False)
    model.fit(train, task.labels, cat_features=names)
    return model.predict_proba(test) if task.classes else model.predict(test)


def tuned_xgboost(task: Task) -> np.ndarray:
    """Optuna's default sampler, with each trial cross-validated and stopped early."""
    train, test = task.with_categories()
    matrix = xgboost.DMatrix(train, task.labels, enable_categorical=True)

    def score(trial: optuna.Trial) -> float:
        params = {
            "eta": trial.suggest_float("eta", 0.02, 0.3, log=True),
            "max_depth": trial.suggest_int("max_depth", 2, 10),
            "min_child_weight": trial.suggest_float("min_child_weight", 0.1, 30, log=True),
            "lambda": trial.suggest_float("lambda", 0.01, 30, log=True),
            "subsample": trial.suggest_float("subsample", 0.5, 1),
            "colsample_bytree": trial.suggest_float("colsample_bytree", 0.3, 1),
        }
        params |= task.xgboost_params()
        curves = xgboost.cv(params, matrix, 2000, FOLDS, early_stopping_rounds=30)
        trial.set_user_attr("rounds", len(curves))
        return float(curves.iloc[-1, 2])

    optuna.logging.set_verbosity(optuna.logging.ERROR)
    study = optuna.create_study(sampler=optuna.samplers.TPESampler(seed=0))
    study.optimize(score, n_trials=TRIALS)
    params = study.best_params | task.xgboost_params()
    booster = xgboost.train(params, matrix, study.best_trial.user_attrs["rounds"])
    return booster.inplace_predict(test)


def tfidf_linear(task: Task) -> np.ndarray:
    """Words, word pairs and character 3- and 4-grams, beside the other columns."""
    blocks = []
    for name in task.train:
        parts = [task.train[name], task.test[name]]
        if name in task.text:
            parts = [part.fillna("") for part in parts]
            encoders = [
                TfidfVectorizer(ngram_range=(1, 2), min_df=2, sublinear_tf=True),
                TfidfVectorizer(
                    analyzer="char_wb", ngram_range=(3, 4), min_df=2, sublinear_tf=True
                ),
            ]
        elif name in task.label_columns():
            parts = [part.fillna("").to_frame() for part in parts]
            encoders = [OneHotEncoder(handle_unknown="ignore")]
        else:
            middle = parts[0].median()
            parts = [np.column_stack([part.fillna(middle), part.isna()]) for part in parts]
            encoders = [StandardScaler()]
        blocks += [[it.fit_transform(parts[0]), it.transform(parts[1])] for it in encoders]
    train, test = (
        scipy.sparse.hstack([scipy.sparse.csr_array(block[side]) for block in blocks]).tocsr()
        for side in (0, 1)
    )
    folds = KFold(FOLDS, shuffle=True, random_state=0)
    if not task.classes:
        search = GridSearchCV(Ridge(), {"alpha": [0.3, 1, 3, 10, 30]}, cv=folds)
        return search.fit(train, task.labels).predict(test)
    grid = {"C": [0.1, 0.3, 1, 3, 10]}
    search = GridSearchCV(LogisticRegression(max_iter=300), grid, scoring="neg_log_loss", cv=folds)
    return search.fit(train, task.labels).predict_proba(test)


PEERS: dict[str, Callable[[Task], np.ndarray]] = {
    "xgboost": default_xgboost,
    "lightgbm": default_lightgbm,
    "catboost": default_catboost,
    "optuna": tuned_xgboost,
    "tfidf": tfidf_linear,
}


def read_split(folder: Path, split: int, choice: Choice) -> tuple[pd.DataFrame, ...]:
    """The training rows, their target and the held-out rows. Dates become numbers."""
    options = {"keep_default_na": False, "na_values": [""], "low_memory": False}
    paths = [folder / f"{part}-{split}.csv" for part in ("train", "test")]
    parts = [pd.read_csv(path, skip_blank_lines=False, **options) for path in paths]
    target = parts[0].pop(choice["target"])
    both = pd.concat(parts, keys=[0, 1])
    for name in choice.get("dates", []):
        since = pd.to_datetime(both[name], utc=True) - pd.Timestamp(0, tz="UTC")
        both[name] = since.dt.total_seconds()
    return both.loc[0], target, both.loc[1]


def error(predicted: np.ndarray, labels: np.ndarray, classes: int) -> float:
    """RMSE without classes, and log loss with them."""
    predicted = predicted.astype(np.float64)
    if classes == 0:
        return float(np.sqrt(np.mean((predicted - labels) ** 2)))
    if predicted.ndim == 1:
        predicted = np.column_stack([1 - predicted, predicted])
    of_truth = predicted[np.arange(len(labels)), labels]
    return float(-np.log(np.maximum(of_truth, MIN_PROBABILITY)).mean())


def measure(peer: str, threads: int, choice: Choice, folder: Path) -> None:
    about, errors, times = json.loads((folder / "table.json").read_text()), [], []
    for split, truth in enumerate(about["truths"]):
        train, target, test = read_split(folder, split, choice)
        labels, truth = target.to_numpy(), np.array(truth)
        if about["classes"]:
            labels, names = pd.factorize(target, sort=True)
            truth = names.get_indexer(truth)
        task = Task(train, labels, test, about["classes"], choice.get("text", []), threads)
        start = time.perf_counter()
        predicted = PEERS[peer](task)
        times.append(time.perf_counter() - start)
        errors.append(error(predicted, truth, about["classes"]))
    result = {"error": np.mean(errors), "seconds": np.mean(times), "threads": threads}
    (folder / f"{peer}.json").write_text(json.dumps(result))


if __name__ == "__main__":
    for entry, path in json.loads(sys.argv[3]):
        measure(sys.argv[1], int(sys.argv[2]), entry, Path(path))
