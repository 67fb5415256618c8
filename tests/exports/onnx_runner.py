"""Runs ONNX files in onnxruntime on columns of cells, and prints each one's outputs by name."""

import json
import sys

import numpy as np
import onnxruntime


def run(path: str, columns: dict[str, list]) -> dict[str, list]:
    session = onnxruntime.InferenceSession(path)
    types = {"tensor(double)": float, "tensor(string)": object}
    inputs = {it.name: np.array(columns[it.name], types[it.type]) for it in session.get_inputs()}
    return {it.name: values.tolist() for it, values in zip(session.get_outputs(), session.run(None, inputs))}


print(json.dumps([run(**it) for it in json.load(sys.stdin)]))
