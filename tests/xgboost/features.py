"""Scores and explains a matrix of `ws.features` with the real xgboost package."""

import json
import sys

import numpy as np
import xgboost

request = json.load(sys.stdin)
values = np.array(request["values"], dtype=np.float32).reshape(request["rows"], -1)
names, types = request["columns"], request["types"]
matrix = xgboost.DMatrix(values, feature_names=names, feature_types=types, enable_categorical=True)
booster = xgboost.Booster(model_file=sys.argv[1])
shap = booster.predict(matrix, pred_contribs=True)
print(json.dumps({"values": booster.predict(matrix).ravel().tolist(), "shap": shap.ravel().tolist()}))
