"""Native Vowpal Wabbit's side of the benchmark: times the job that each line of its input names."""

import json
import sys
import time
from pathlib import Path

import vowpalwabbit


def time_learning(options: str, log: str) -> dict[str, float]:
    start = time.perf_counter()
    # Given a file, VW reads it all in C++ before this returns.
    workspace = vowpalwabbit.Workspace(f"{options} --quiet", data=log)
    seconds = time.perf_counter() - start
    loss = workspace.get_sum_loss() / workspace.get_weighted_examples()
    workspace.finish()
    return {"seconds": seconds, "loss": loss}


def time_predicting(model: str, texts: list[str], is_parsed: bool) -> dict[str, float]:
    workspace = vowpalwabbit.Workspace("--quiet", initial_regressor=model)
    seconds = total = 0.0
    for text in texts:
        event = workspace.parse(text) if is_parsed else text
        start = time.perf_counter()
        total += workspace.predict(event)[0]
        seconds += time.perf_counter() - start
        if is_parsed:
            workspace.finish_example(event)
    workspace.finish()
    return {"seconds": seconds / len(texts), "loss": total / len(texts)}


def main() -> None:
    options, log, model, count = sys.argv[1:]
    texts = Path(log).read_text().split("\n\n")[: int(count)]
    for job in map(str.strip, sys.stdin):
        is_parsed = job == "predict-parsed"
        timing = time_learning(options, log) if job == "learn" else time_predicting(model, texts, is_parsed)
        print(json.dumps(timing), flush=True)


if __name__ == "__main__":
    main()
