"""Predicts from a model with whichever release of XGBoost is on the path, and then saves it again."""

import json
import sys

import numpy as np
import xgboost

request = json.loads(sys.stdin.read())
booster = xgboost.Booster(model_file=request["model"])
values = np.array(request["features"], dtype=np.float32)
names, types = booster.feature_names, booster.feature_types
matrix = xgboost.DMatrix(values, request["labels"], feature_names=names, feature_types=types, enable_categorical=True)
found = {"release": xgboost.__version__, "ours": booster.predict(matrix).ravel().tolist()}
booster.save_model(request["model"])
if "params" in request:
    for name, start in [("longer", booster), ("own", None)]:
        trained = xgboost.train(request["params"], matrix, 30, xgb_model=start)
        trained.save_model(request[name])
        found[name] = trained.predict(matrix).ravel().tolist()
print(json.dumps(found))
