"""Answers one question about a Sherwood model with the real xgboost package."""

import json
import sys

import numpy as np
import pandas as pd
import xgboost


class Case:
    def __init__(self, request):
        self.request = request
        self.rows = pd.read_csv(request["csv"])
        self.booster = xgboost.Booster(model_file=request["model"])
        self.ours = json.loads(self.booster.attr("sherwood"))
        if "query" in request:
            # XGBoost needs each query's rows together.
            self.rows = self.rows.sort_values(request["query"], kind="stable")
        self.frame = self.rows[[column["name"] for column in self.ours["columns"]]].copy()
        for column in self.ours["columns"]:
            if column["type"] == "category":
                # Reversed levels make XGBoost match them by the names in the model.
                levels = column["categories"][:: -1 if request.get("reverseLevels") else 1]
                cells = self.frame[column["name"]]
                self.frame[column["name"]] = pd.Categorical(cells.where(cells.isin(levels)), levels)
        if "offset" in request:
            # It is among the model's features, where XGBoost would split on it.
            self.frame[request["offset"]] = 0
        self.frame.columns = self.booster.feature_names or self.frame.columns
        self.codes = np.column_stack([as_codes(self.frame[name]) for name in self.frame]).astype(np.float32)

    def matrix(self):
        if self.request.get("asCodes"):
            names, types = self.booster.feature_names, self.booster.feature_types
            return xgboost.DMatrix(self.codes, feature_names=names, feature_types=types, enable_categorical=True)
        labels = self.rows[self.request.get("labels", self.ours["target"])]
        if self.ours["classes"] and "texts" in self.ours["classes"]:
            labels = labels.map(self.ours["classes"]["texts"].index)
        weights = self.rows["weight"] if self.request.get("weighted") else None
        roles = {"query": "qid", "offset": "base_margin", "lower": "label_lower_bound", "upper": "label_upper_bound"}
        info = {theirs: self.rows[self.request[ours]] for ours, theirs in roles.items() if ours in self.request}
        if "upper" in self.request:
            info["label_upper_bound"] = info["label_upper_bound"].fillna(np.inf)
        if "query" in self.request and weights is not None:
            weights = weights.groupby(info["qid"]).first()
        return xgboost.DMatrix(self.frame, labels, weight=weights, enable_categorical=True, **info)

    def predict(self):
        return self.booster.predict(self.matrix()).ravel().tolist()

    def evaluate(self):
        metric = self.request.get("metric", self.ours["params"]["evalMetric"])
        if metric == "tweedie-nloglik":
            metric += f"@{self.ours['params']['tweedieVariancePower']}"
        self.booster.set_param("eval_metric", metric)
        if metric == "quantile":
            self.booster.set_param("quantile_alpha", str(self.ours["params"]["quantileAlpha"]))
        return float(self.booster.eval(self.matrix()).split(":")[1])

    def use(self):
        """All that XGBoost says of a model, and then of that model with more rounds."""
        asks = {"values": {}, "shap": {"pred_contribs": True}, "leaves": {"pred_leaf": True}}
        found = {name: self.booster.predict(self.matrix(), **ask).ravel().tolist() for name, ask in asks.items()}
        self.request |= {"onTop": True, "params": {}}
        return found | {"score": self.evaluate(), "continued": self.train()}

    def train(self):
        """Writes a model of XGBoost's over ours, from nothing or on top of it, and predicts."""
        start = self.booster if self.request.get("onTop") else None
        self.booster = xgboost.train(self.request["params"], self.matrix(), self.request.get("rounds", 4), xgb_model=start)
        self.booster.save_model(self.request["model"])
        return self.predict()

    def compare(self):
        """Has XGBoost grow each round from our earlier rounds, so that one tie cannot spread."""
        tally = {"same": 0, "ties": 0, "differences": []}
        matrix, params = self.matrix(), self.request["params"]
        learner = read_learner(self.booster)
        ours = learner["gradient_booster"]["model"]["trees"]
        rounds = self.booster.num_boosted_rounds()
        each = len(ours) // rounds
        # Outputs that start apart have their starts in the leaves of the first round.
        starts = self.ours.get("baseScores")
        for tree in ours[:each] if starts else []:
            for node in np.flatnonzero(np.array(tree["left_children"]) == -1):
                tree["split_conditions"][node] = tree["base_weights"][node]
        for index in range(rounds):
            start = self.booster[:index] if index else None
            theirs = read_learner(xgboost.train(params, matrix, 1, xgb_model=start))
            if "offset" not in self.request and not np.allclose(starts if starts and not index else base_score(learner), base_score(theirs), rtol=1e-6, atol=1e-6):
                tally["differences"].append(f"base score in round {index}")
            for tree in range(index * each, (index + 1) * each):
                pair = ours[tree], theirs["gradient_booster"]["model"]["trees"][tree]
                self.walk(pair, (0, 0), np.arange(len(self.codes)), tally)
        return tally

    def walk(self, trees, nodes, rows, tally):
        a, b = (Node(tree, node) for tree, node in zip(trees, nodes))
        where = f"tree {trees[0]['id']}, node {nodes[0]}: {vars(a)} against {vars(b)}"
        if not np.isclose(a.cover, b.cover, rtol=1e-5):
            return tally["differences"].append(where)
        if a.rule is None and b.rule is None:
            if not np.isclose(a.value, b.value, rtol=1e-5, atol=1e-6):
                tally["differences"].append(where)
            return None
        # XGBoost takes a gain as a difference of scores in 32-bit floats, which blurs it this much.
        blur = 1e-6 + 2e-6 * max(a.score, b.score)
        if abs(a.gain - b.gain) > blur:
            return tally["differences"].append(where)
        tally["same" if a.rule == b.rule else "ties"] += 1
        if a.rule is None or b.rule is None:
            return None
        left, their_left = a.goes_left(self.codes[rows]), b.goes_left(self.codes[rows])
        for their_side, their_children in [(their_left, b.children), (~their_left, b.children[::-1])]:
            if (left == their_side).all():
                for side, children in zip([left, ~left], zip(a.children, their_children)):
                    self.walk(trees, children, rows[side], tally)
        return None


class Node:
    def __init__(self, tree, node):
        self.children = tree["left_children"][node], tree["right_children"][node]
        self.cover, self.value = tree["sum_hessian"][node], tree["split_conditions"][node]
        self.gain, self.rule = tree["loss_changes"][node], None
        self.score = 0
        if self.children[0] == -1:
            return
        self.score = tree["base_weights"][node] ** 2 * self.cover + self.gain
        test = np.float32(self.value)
        if tree["split_type"][node]:
            entry = tree["categories_nodes"].index(node)
            test = tuple(tree["categories"][tree["categories_segments"][entry] :][: tree["categories_sizes"][entry]])
        self.rule = tree["split_indices"][node], str(test), bool(tree["default_left"][node])
        self.test = test

    def goes_left(self, codes):
        values = codes[:, self.rule[0]]
        present = ~np.isin(values, self.test) if isinstance(self.test, tuple) else values < self.test
        return np.where(np.isnan(values), self.rule[2], present)


def as_codes(column):
    return column.cat.codes.replace(-1, np.nan) if column.dtype == "category" else column


def read_learner(booster):
    return json.loads(booster.save_raw("json"))["learner"]


def base_score(learner):
    return json.loads(learner["learner_model_param"]["base_score"])


if __name__ == "__main__":
    request = json.loads(sys.argv[1])
    print(json.dumps(getattr(Case(request), request["ask"])()))
