"""Prints how the real vowpalwabbit package reads each event of a request on standard input."""

import json
import sys

import vowpalwabbit

CONSTANT_GROUP = 128
BITS = 18


def features_of(example, multiplier):
    # The package's own iterators take a group's byte for a position, so this goes beneath them.
    raw = vowpalwabbit.pyvw.pylibvw.example
    groups = [raw.namespace(example, index) for index in range(raw.num_namespaces(example))]
    return [
        [raw.feature(example, group, index) // multiplier % 2**BITS, raw.feature_weight(example, group, index)]
        for group in groups
        if group != CONSTANT_GROUP
        for index in range(raw.num_features_in(example, group))
    ]


def label_of(example, kind):
    if kind == "simple":
        value = example.get_simplelabel_label()
        return [] if value > 3e38 else [value, example.get_simplelabel_weight(), example.get_simplelabel_initial()]
    costs = [
        [example.get_cbandits_cost(index), example.get_cbandits_probability(index)]
        for index in range(example.get_cbandits_num_costs())
    ]
    return [number for entry in costs if entry[0] < 3e38 for number in entry]


def read(workspace, text, kind):
    parsed = workspace.parse(text)
    examples = parsed if isinstance(parsed, list) else [parsed]
    multiplier = workspace.get_stride()
    return [
        {"tag": example.get_tag(), "label": label_of(example, kind), "features": features_of(example, multiplier)}
        for example in examples
    ]


request = json.load(sys.stdin)
workspace = vowpalwabbit.Workspace(f"--quiet -b {BITS} {request['options']}")
json.dump([read(workspace, text, request["kind"]) for text in request["events"]], sys.stdout)
