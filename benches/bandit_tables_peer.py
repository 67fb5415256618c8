"""Plays a table as a bandit with each of VW's explorers, and prints their regrets, the least first.

Costs are 0 and 1, or -1 and 0 if that suits the explorer better. The result is kept beside the file.
"""

import json
import random
import re
import sys
from pathlib import Path
from typing import Any

import vowpalwabbit

EXPLORERS = [
    "--epsilon 0.05",
    "--squarecb",
    "--softmax",
    "--bag 5",
    "--cover 3",
    "--regcb",
    "--regcbopt",
]


def word(text: object) -> str:
    return re.sub(r"[\s:|]", "_", str(text))


def shared_line(context: dict[str, Any]) -> str:
    features = [
        f"{word(name)}={word(value)}" if isinstance(value, str) else f"{word(name)}:{float(value)}"
        for name, value in context.items()
        if value is not None
    ]
    return "shared |U " + " ".join(features)


def regret(explorer: str, shift: int, actions: int, visits: list[dict[str, Any]]) -> float:
    model = vowpalwabbit.Workspace(f"--cb_explore_adf -q UA --quiet {explorer}")
    draws, wrong = random.Random(1), 0
    lines = [f"|A id={action}" for action in range(actions)]
    for visit in visits:
        event = [shared_line(visit["context"]), *lines]
        chances = model.predict(event)
        [chosen] = draws.choices(range(actions), chances)
        cost = int(chosen != visit["right"])
        event[chosen + 1] = f"0:{cost - shift}:{chances[chosen] / sum(chances)} {lines[chosen]}"
        model.learn(event)
        wrong += cost
    model.finish()
    return wrong / len(visits)


def main() -> None:
    source = Path(sys.argv[1])
    kept = source.with_name(f"bandit-vw-{source.stat().st_size}.json")
    if not kept.exists():
        table = json.loads(source.read_text())
        results = []
        for explorer in EXPLORERS:
            # RegCB's defaults assume costs from 0 to 1.
            for shift in [0] if "regcb" in explorer else [0, 1]:
                each = [regret(explorer, shift, table["actions"], it) for it in table["plays"]]
                results.append((explorer, sum(each) / len(each)))
        kept.write_text(json.dumps(sorted(results, key=lambda result: result[1])))
    print(kept.read_text())


main()
