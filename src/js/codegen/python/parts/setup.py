booster = xgboost.Booster(model_file=bytearray(MODEL.encode()))
STORED = json.loads(booster.attr("sherwood"))
COLUMNS, CLASSES, PARAMS, WORDS = FACTS["columns"], FACTS.get("classes"), FACTS["params"], FACTS["words"]
INPUTS = FACTS["inputs"]


def margins(matrix: np.ndarray, model: xgboost.Booster, **options: object) -> np.ndarray:
    return model.inplace_predict(matrix, predict_type="margin", **options)


# The steps of the engine's expf, which is FreeBSD's.
# An end of a range is a difference of large numbers, in which their last bit shows.
def exp(x: np.ndarray) -> np.ndarray:
    k = np.round(x * 1.442695)
    high, low = x - k * 0.69314575, k * 1.4286068e-6
    r = high - low
    c = r - r * r * (0.16666625 + r * r * -0.0027667333)
    return np.ldexp(1 + (r * c / (2 - c) - low + high), k.astype(int))
