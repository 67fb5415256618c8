def read_range(values: np.ndarray, centre: np.ndarray) -> dict:
    interval = STORED["interval"]
    inputs = [*values.T[interval["features"]], centre]

    def leaves(nodes: list, at: int = 0) -> np.ndarray:
        branch = nodes[at]["branch"]
        if not branch:
            return np.float32(nodes[at]["value"])
        value, rule = inputs[branch["feature"]], branch["rule"]
        is_left = value < np.float32(rule["Below"]) if "Below" in rule else ~np.isin(value, rule["Among"])
        is_left[np.isnan(value)] = branch["missing_left"]
        return np.where(is_left, leaves(nodes, branch["left"]), leaves(nodes, branch["left"] + 1))

    spread = exp(sum((leaves(it["nodes"]) for it in interval["trees"]), 0 * centre))
    low = centre - np.float32(interval["below"]) * spread
    floor = np.minimum(centre, 0) if interval["isUnsigned"] else low
    return {"low": np.maximum(low, floor), "high": centre + np.float32(interval["above"]) * spread}
