"""Evaluates expressions with the modules that toPython wrote, and prints each one's value or error."""

import importlib
import json
import sys
import warnings

import numpy as np
import pandas as pd
import xgboost


def as_text(path: str) -> pd.DataFrame:
    return pd.read_csv(path, dtype=str, keep_default_na=False)


def train_further(model: object, rows: pd.DataFrame, target: str, path: str) -> dict:
    """Saves the model with five more rounds, and gives its predictions and the metric after each."""
    types, metrics = model.booster.feature_types, {}
    matrix = xgboost.DMatrix(
        model.features(rows), model.target(rows[target]), feature_types=types, enable_categorical=True
    )
    longer = xgboost.train(
        model.PARAMS,
        matrix,
        5,
        xgb_model=model.booster,
        evals=[(matrix, "rows")],
        evals_result=metrics,
        verbose_eval=False,
    )
    longer.save_model(path)
    return {"values": model.predict(rows, longer).to_numpy().ravel(), "metric": [*metrics["rows"].values()][-1]}


def train_task(model: object, rows: pd.DataFrame, recipe: str, targets: list[str], path: str) -> np.ndarray:
    """Saves the model with two more rounds, by the manual's table of tasks, and gives its predictions."""
    own = rows.sort_values("query", kind="stable") if recipe == "ranking" else rows
    features = model.features(own)
    if recipe == "offset":
        offsets = features["logExposure"]
        features = features.assign(logExposure=0)
    given = {
        "ranking": lambda: dict(label=own.relevance, qid=pd.factorize(own["query"])[0]),
        "cox": lambda: dict(label=own.time.where(own.ended == "yes", -own.time)),
        "aft": lambda: dict(label_lower_bound=own.lower, label_upper_bound=own.upper.fillna(np.inf)),
        "offset": lambda: dict(label=own.claims, base_margin=offsets),
        "targets": lambda: dict(label=own[targets].apply(model.target)),
        "plain": lambda: dict(label=model.target(own[targets[0]])),
    }[recipe]()
    matrix = xgboost.DMatrix(features, feature_types=model.booster.feature_types, enable_categorical=True, **given)
    longer = xgboost.train(model.PARAMS, matrix, 2, xgb_model=model.booster, evals=[(matrix, "rows")], verbose_eval=False)
    longer.save_model(path)
    return model.predict(rows, longer).to_numpy().ravel()


def plain(value: object) -> object:
    if isinstance(value, pd.DataFrame):
        return {name: value[name] for name in value}
    return [None if it != it else it for it in value.tolist()]


def answer(question: dict) -> dict:
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        try:
            names = {**globals(), **question, "model": importlib.import_module(question["module"])}
            found = {"value": eval(question["expression"], names)}
        except ValueError as error:
            found = {"error": str(error)}
    return found | {"warnings": [str(it.message) for it in caught]}


if __name__ == "__main__":
    sys.path.insert(0, ".")
    print(json.dumps([answer(it) for it in json.load(sys.stdin)], default=plain))
