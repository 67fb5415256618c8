"""pandas' side of the CSV benchmark: reads the file once for each line of its input."""

import json
import sys
import time

import pandas as pd


def main() -> None:
    for _ in sys.stdin:
        start = time.perf_counter()
        frame = pd.read_csv(sys.argv[1])
        seconds = time.perf_counter() - start
        print(json.dumps({"seconds": seconds, "loss": float(frame["x0"].max())}), flush=True)
        del frame


if __name__ == "__main__":
    main()
