def read_column(cells: pd.Series, column: dict) -> list:
    is_date, has_labels = column["type"] == "date", "categories" in column
    if is_date and cells.dtype.kind == "M":
        elapsed = pd.to_datetime(
            cells.astype(object) if "arrow" in str(cells.dtype) else cells, utc=True
        ) - pd.Timestamp(0, tz="UTC").as_unit("s")
        return date_parts(np.round(elapsed.to_numpy() / np.timedelta64(1, "ms")), column)
    if column["type"] == "number" and cells.dtype.kind in "fiu":
        return [finish_numbers(cells.to_numpy(float, na_value=np.nan), column)]
    try:
        codes, distinct = pd.factorize(cells)
    except TypeError as error:
        refuse(column, "single values", error)
    distinct = [*np.asarray(distinct)]
    # A gap's code is -1, so it takes the last.
    distinct.append(gap_label(distinct, column) if has_labels and -1 in codes else "")
    if is_date:
        parts = date_parts(read_dates(distinct, column), column)
    elif has_labels:
        parts = [read_labels(distinct, column)]
    else:
        parts = [] if column["type"] == "text" else [finish_numbers(read_numbers(distinct, column), column)]
    parts += read_scores(distinct, column) if column.get("scores") else []
    return [np.asarray(it)[codes] for it in parts]


def features(frame: pd.DataFrame) -> pd.DataFrame:
    """The numbers that the trees see. A category is its code."""
    places = {}
    for at, name in enumerate(frame.columns):
        for spelling in name, str(name).strip(), f"f{name}" if is_number(name) else name:
            places.setdefault(spelling, at)

    def read(column: dict) -> list:
        if "operands" in column:
            return [work_out(column, read)]
        if column["name"] not in places:
            raise ValueError(f"The frame lacks the column {column['name']!r}.")
        return read_column(frame.iloc[:, places[column["name"]]], column)

    values = []
    for column in COLUMNS:
        for value in read(column):
            values.append(np.float32(within_cuts(value, column["cuts"]) if column.get("cuts") else value))
    for sign, left, right, *centres in STORED["derived"]:
        operation = {"+": np.add, "-": np.subtract, "*": np.multiply, "/": np.divide}[sign]
        with np.errstate(all="ignore"):
            value = operation(values[left] - np.float32(centres[0]), values[right] - np.float32(centres[1]))
        values.append(np.where(np.isinf(value), np.nan, value))
    return pd.DataFrame(np.float32(values).T, frame.index, booster.feature_names)


def target(cells: pd.Series) -> pd.Series:
    """What XGBoost takes as labels. A class is its position in CLASSES."""
    for role in "query", "event", "upperBound", "offset", "customObjective":
        if {**STORED, **(STORED.get("params") or {})}.get(role) is not None:
            raise ValueError(f"Labels alone would train this model without its {role}. See export-python.md.")
    column = {**STORED["targetNotation"], **FACTS["target"], "name": cells.name}
    column = next((it for it in FACTS.get("targets", []) if it["name"] == cells.name), column)
    values = read_column(cells, column)[0]
    for cell in cells[np.isnan(values)]:
        refuse(column, "a known target in every row", cell)
    return pd.Series(values, cells.index, name=cells.name)


def predict_columns(frame: pd.DataFrame, model: xgboost.Booster = booster) -> pd.DataFrame:
    """The column prediction, and those for any label, probabilities, quantiles, targets, range and chances."""
    matrix = features(frame).to_numpy()
    values = (margins_in_doubles if STORED.get("sumsInDoubles") else margins)(matrix, model)
    values = values.reshape(len(matrix), len(FACTS["order"]))
    if "offset" in STORED:
        offsets = matrix[:, [STORED["offset"]]]
        if np.isnan(offsets).any():
            refuse(next(it for it in COLUMNS if STORED["offset"] in it["features"]), "a number, as it is the offset", None)
        values = values + offsets
    if FACTS["link"] == "softmax":
        values = np.exp(values - values.max(1, keepdims=True))
        values /= values.sum(1, keepdims=True)
    elif FACTS["link"] != "identity":
        values = {"log": exp, "logit": lambda it: np.exp(-np.logaddexp(0, -it)), "step": lambda it: it > 0}[
            FACTS["link"]
        ](values)
    values = np.float32(np.sort(values) if FACTS["sorts"] else values)[:, FACTS["order"]]
    found = dict(enumerate(values.T))
    if CLASSES:
        ranked = np.array(values if len(found) > 1 else np.c_[1 - np.float64(found[0]), found[0]], float)
        if "threshold" in STORED:
            at, least = STORED["threshold"]
            ranked[:, at] = np.where(ranked[:, at] >= least, 2, -1)
        found["label"] = pd.Index(CLASSES)[ranked.argmax(1)]
    # The range and the chances were measured on the model's own trees.
    if STORED["interval"] and model is booster:
        found |= read_range(matrix, found[FACTS["central"]])
    if "survival" in FACTS and model is booster:
        curve = FACTS["survival"]
        risk, (times, hazards) = np.float64(found[0]) ** curve["power"], np.transpose(curve["steps"])
        found["median"] = np.append(times, np.nan)[np.searchsorted(hazards, np.log(2) / risk)]
        found |= {f"survival{at}": np.exp(-it * risk) for at, it in enumerate(curve["hazards"])}
    return pd.DataFrame(
        {it["name"]: found[it["holds"]] for it in FACTS["outputs"] if it["holds"] in found}, frame.index
    )


def predict(frame: pd.DataFrame, model: xgboost.Booster = booster) -> pd.Series | pd.DataFrame:
    """A number or the probability of CLASSES[1] for each row, or a column for each class or quantile."""
    names = [it["name"] for it in FACTS["outputs"][1:] if is_number(it["holds"])]
    return predict_columns(frame, model)[names or "prediction"]
