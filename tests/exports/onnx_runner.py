"""Runs ONNX files in onnxruntime on columns of cells, and prints each one's outputs by name."""

import json
import sys

import numpy as np
import onnxruntime
from onnxruntime.capi.onnxruntime_pybind11_state import InvalidArgument

onnxruntime.set_default_logger_severity(4)


def run(path: str, columns: dict[str, list]) -> dict[str, list]:
    session = onnxruntime.InferenceSession(path)
    types = {"tensor(double)": float, "tensor(string)": object}
    inputs = {it.name: np.array(columns[it.name], types[it.type]) for it in session.get_inputs()}
    try:
        found = session.run(None, inputs)
    except InvalidArgument as error:
        return {"error": str(error)}
    return {
        it.name: [None if cell != cell else cell for cell in values.tolist()] if it.name == "median_time" else values.tolist()
        for it, values in zip(session.get_outputs(), found)
    }


print(json.dumps([run(**it) for it in json.load(sys.stdin)]))
