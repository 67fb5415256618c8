# A float that is on the same side of every threshold as the number is of LightGBM's bound.
def within_cuts(values: np.ndarray, cuts: list) -> np.ndarray:
    at = np.searchsorted([it[0] for it in cuts], values)
    edges = np.float32([-np.inf, *[it[1] for it in cuts], np.inf])
    return np.clip(np.float32(values), edges[at], np.nextafter(edges[at + 1], -np.inf))


# LightGBM adds in doubles, and XGBoost does not, so it is asked for one round at a time.
def margins_in_doubles(matrix: np.ndarray, model: xgboost.Booster) -> np.ndarray:
    zeros = np.zeros((len(matrix), len(FACTS["starts"])))
    rounds = (
        margins(matrix, model, iteration_range=(at, at + 1), base_margin=zeros)
        for at in range(model.num_boosted_rounds())
    )
    return np.float32(sum((it.reshape(zeros.shape) for it in rounds), zeros + FACTS["starts"]))
