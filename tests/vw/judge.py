"""Runs the real vowpalwabbit package with each list of options, and prints what it made of them."""

import json
import sys
import tempfile
from pathlib import Path

import vowpalwabbit


def run(options, folder):
    predictions = folder / "predictions.txt"
    try:
        workspace = vowpalwabbit.Workspace(f"{options} -p {predictions}", enable_logging=True)
    except RuntimeError as error:
        return {"error": str(error)}
    workspace.finish()
    printed = "\n".join(workspace.get_driver_output())
    return {"predictions": predictions.read_text(), "printed": printed}


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        print(json.dumps([run(options, Path(folder)) for options in json.load(sys.stdin)]))
