"""Prints LightGBM models of real tables, each with rows on its thresholds and LightGBM's results."""

import json
import pickle
import sys
from pathlib import Path

import joblib
import lightgbm
import numpy as np
import pandas as pd

samples, folder = map(Path, sys.argv[1:3])
wanted = sys.argv[3:]
penguins = pd.read_csv(samples / "penguins.csv")
diamonds = pd.read_csv(samples / "diamonds.csv").sample(3000, random_state=0)
for table in penguins, diamonds:
    for name in table.select_dtypes(exclude="number"):
        table[name] = table[name].astype("category")
price, stones = diamonds["price"], diamonds.drop(columns="price")
species, birds = penguins["species"].cat.codes, penguins.drop(columns="species")
random = np.random.default_rng(0)
gappy = stones.assign(**{
    name: stones[name].mask(random.random(len(stones)) < 0.15, fill)
    for name, fill in [("carat", 0), ("x", np.nan), ("color", np.nan)]
})
graded = stones.assign(cut=pd.Categorical(stones["cut"], ["Fair", "Good", "Very Good", "Premium", "Ideal"], ordered=True))
coded = stones.assign(**{name: stones[name].cat.codes for name in ["cut", "color", "clarity"]})
# Seconds that 32-bit floats cannot tell apart.
timed = stones[["color"]].assign(second=1.7e9 + stones["carat"] * 100, change=stones["depth"] - 62)
stars = pd.Categorical(random.integers(1, 6, 1000), ordered=True)
rated = pd.DataFrame({"kids": random.integers(0, 5, 1000), "stars": stars})
stores = pd.DataFrame({"stars": stars, "store": rated["kids"]})
sized = pd.DataFrame({
    "kids": random.integers(0, 2, 1000),
    "size": pd.Categorical(random.choice(["s", "m", "l"], 1000), ["s", "m", "l"], ordered=True),
    "shop": pd.Categorical(random.choice(["a", "b", "c"], 1000)),
})
rating = 10.0 * stars.codes + rated["kids"]

KINDS = {
    "regression": (stones, price, {"num_iterations": 300}),
    "gaps": (gappy, price, {}),
    "zero as missing": (gappy, price, {"zero_as_missing": True}),
    "no missing": (gappy, price, {"use_missing": False}),
    "close numbers": (timed, price, {}),
    "ordered category": (graded, price, {}),
    "ordered beside a flag": (sized, sized["size"].cat.codes + sized["shop"].cat.codes + sized["kids"], {}),
    "ordered beside a count": (rated, rating, {}),
    "ordered beside codes": (stores, rating, {"categorical_feature": ["store"]}),
    "codes": (coded, price, {"categorical_feature": [1, 2, 3]}),
    "binary": (stones, price > 3000, {"objective": "binary", "sigmoid": 0.7}),
    "cross entropy": (stones, price / 20_000, {"objective": "cross_entropy"}),
    "classes": (birds, species, {"objective": "multiclass", "num_class": 3}),
    "one against all": (birds, species, {"objective": "multiclassova", "num_class": 3}),
    "forest": (stones, price, {"boosting": "rf", "bagging_freq": 1, "bagging_fraction": 0.5}),
    "dart": (stones, price, {"boosting": "dart"}),
    "ranking": (stones, price // 4000, {"objective": "lambdarank"}),
    "one leaf": (stones, price, {"min_data_in_leaf": 5000, "feature_pre_filter": False}),
    **{name: (stones, price, {"objective": name}) for name in ["poisson", "gamma", "tweedie", "huber", "quantile", "mape"]},
    "linear trees": (coded, price, {"linear_tree": True}),
    "sqrt": (stones, price, {"reg_sqrt": True}),
}


def probes(booster: lightgbm.Booster, frame: pd.DataFrame) -> pd.DataFrame:
    """Some of the table's rows, then rows on and beside thresholds, and then one with each gap."""
    rows = [*frame.head(200).to_dict("records")]
    splits = booster.trees_to_dataframe() if booster.num_trees() > 1 else pd.DataFrame({"decision_type": []})
    for at, split in enumerate(splits[splits["decision_type"] == "<="].head(150).itertuples()):
        if frame[split.split_feature].dtype != "category" and abs(split.threshold) < 1e30:
            near = [np.nextafter(split.threshold, -np.inf), split.threshold, np.nextafter(split.threshold, np.inf)]
            rows += [{**rows[at], split.split_feature: value} for value in near]
    rows += [{**rows[0], name: None} for name in frame]
    kinds = {name: kind if kind == "category" else float for name, kind in frame.dtypes.items()}
    return pd.DataFrame(rows).astype(kinds)


def describe(kind: str, frame: pd.DataFrame, target: pd.Series, params: dict) -> dict:
    params = {"verbose": -1, "num_threads": 1, "num_iterations": 25, **params}
    groups = [30] * 100 if kind == "ranking" else None
    data = lightgbm.Dataset(frame, target, group=groups, categorical_feature=params.pop("categorical_feature", "auto"))
    booster = lightgbm.train(params, data, params.pop("num_iterations"))
    rows = probes(booster, frame)
    return {
        "kind": kind,
        "text": booster.model_to_string(),
        "dump": booster.dump_model(),
        "rows": rows.astype(object).where(rows.notna(), None).to_dict("records"),
        "values": booster.predict(rows).ravel().tolist(),
        "shap": booster.predict(rows.head(20), pred_contrib=True).ravel().tolist() if kind in ["gaps", "classes"] else None,
    }


small = lightgbm.train({"verbose": -1}, lightgbm.Dataset(coded.to_numpy(), price), 2)
small.save_model(folder / "unnamed.txt")
(folder / "model.pickle").write_bytes(pickle.dumps(small))
for packing in [0, "zlib", "gzip", "bz2", "xz"]:
    joblib.dump(small, folder / f"{packing}.joblib", compress=packing)
print(json.dumps([describe(kind, *made) for kind, made in KINDS.items() if kind in wanted or not wanted]))
