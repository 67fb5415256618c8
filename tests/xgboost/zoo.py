"""Trains every kind of model with the installed xgboost, on simulated rows, and records what it says.

`python zoo.py FILE` writes gzipped JSON. Those in tests/formats/xgboost came from this script.
"""

import base64
import gzip
import json
import sys
import warnings

import numpy as np
import pandas as pd
import xgboost

warnings.simplefilter("ignore")
ROWS, SHOWN = 400, 25
random = np.random.default_rng(7)


def with_gaps(values):
    return pd.Series(values).where(random.random(ROWS) > 0.15)


numbers = pd.DataFrame({name: with_gaps(random.normal(size=ROWS).round(2)) for name in "abc"})
shop, floor = random.integers(0, 7, ROWS), random.integers(0, 3, ROWS)
amount = (numbers.a.fillna(1) * numbers.b.fillna(0.5) + numbers.c.fillna(-1) + shop % 3 + floor).to_numpy()
flag, positive = (amount > 2).astype(int), np.exp(amount / 3)
grade = np.digitize(amount, [1, 3])


def with_categories(names):
    shops = pd.Categorical(with_gaps(np.array(names)[shop]), names)
    return numbers.assign(shop=shops, floor=pd.Categorical(np.array([30, -2, 7])[floor], [30, -2, 7]))


named = with_categories(["west", "east", "NaN", "true", 'a"b', "b c", "north"])
SOFT = {"objective": "multi:softprob", "num_class": 3}
KINDS = {
    "reg:squarederror": (numbers, amount, {}),
    "pruned exact": (numbers, amount, {"tree_method": "exact", "gamma": 25, "max_depth": 5}),
    "deep lossguide": (numbers, amount, {"grow_policy": "lossguide", "max_leaves": 40, "max_depth": 0}),
    "no names": (numbers.to_numpy(), amount, {}),
    "categories": (named, amount, {}),
    "accented categories": (with_categories(["é", "日本", "z", "ß", "aé", "b", "c"]), amount, {}),
    "multi:softprob": (named, grade, SOFT),
    "multi:softmax": (numbers, grade, {**SOFT, "objective": "multi:softmax"}),
    "parallel trees": (numbers, grade, {**SOFT, "num_parallel_tree": 2, "subsample": 0.7}),
    "dart": (named, flag, {"objective": "binary:logistic", "booster": "dart", "rate_drop": 0.6}),
    "several targets": (numbers, np.c_[amount, positive], {}),
    "several labels": (numbers, np.c_[flag, 1 - flag], {"objective": "binary:logistic"}),
    "several quantiles": (numbers, amount, {"objective": "reg:quantileerror", "quantile_alpha": [0.2, 0.7]}),
    "reg:quantileerror": (numbers, amount, {"quantile_alpha": 0.8}),
    "best_iteration": (numbers, amount, {"eta": 1}),
    "vector leaves": (numbers, np.c_[amount, positive], {"multi_strategy": "multi_output_tree"}),
    "gblinear": (numbers, amount, {"booster": "gblinear"}),
}
for name in ["binary:logistic", "reg:logistic", "binary:logitraw", "binary:hinge", "rank:pairwise", "rank:ndcg", "rank:map"]:
    KINDS[name] = numbers, flag, {}
for name in ["count:poisson", "reg:gamma", "reg:tweedie", "survival:cox", "survival:aft", "reg:pseudohubererror", "reg:squaredlogerror", "reg:absoluteerror"]:
    KINDS[name] = numbers, positive, {}


def record(kind, rows, labels, params):
    params = {"max_depth": 3, "nthread": 1, "verbosity": 0, **({"objective": kind} if ":" in kind else {}), **params}
    matrix = xgboost.DMatrix(rows, labels, enable_categorical=True)
    if kind == "survival:aft":
        matrix.set_info(label_lower_bound=labels, label_upper_bound=labels)
    stopping = {}
    if kind == "best_iteration":
        watched = xgboost.DMatrix(rows, labels / 2)
        stopping = {"evals": [(watched, "watched")], "early_stopping_rounds": 2, "verbose_eval": False}
    booster = xgboost.train(params, matrix, 4, **stopping)
    found = {"kind": kind}
    for encoding in ["json", "ubj"]:
        found[encoding] = base64.b64encode(booster.save_raw(encoding)).decode()
    if kind == "gblinear":
        return found

    frame = pd.DataFrame(rows).rename(columns=lambda name: name if isinstance(name, str) else f"f{name}")[:SHOWN]
    codes = frame.apply(lambda column: column.cat.codes.replace(-1, np.nan) if column.dtype == "category" else column)
    found["rows"], found["codes"] = (json.loads(it.to_json(orient="records")) for it in [frame, codes])
    asks = {"values": {}, "margins": {"output_margin": True}, "shap": {"pred_contribs": True}}
    if kind == "vector leaves":
        # Most releases have no SHAP values or gains for them.
        return found | {name: booster.predict(matrix, **asks[name])[:SHOWN].ravel().tolist() for name in ["values", "margins"]}
    if stopping:
        found["bestIteration"] = booster.best_iteration
        asks["bestValues"] = {"iteration_range": (0, booster.best_iteration + 1)}
    for name, options in asks.items():
        found[name] = booster.predict(matrix, **options)[:SHOWN].ravel().tolist()
    measures = {"count": "weight", "gain": "gain", "cover": "cover", "totalGain": "total_gain", "totalCover": "total_cover"}
    found["importance"] = {ours: booster.get_score(importance_type=theirs) for ours, theirs in measures.items()}
    return found


models = [record(kind, *recipe) for kind, recipe in KINDS.items()]
with open(sys.argv[1], "wb") as file:
    file.write(gzip.compress(json.dumps({"release": xgboost.__version__, "models": models}).encode(), mtime=0))
