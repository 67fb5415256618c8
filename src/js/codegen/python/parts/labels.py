def label_key(text: str, with_case: bool = False) -> str:
    text = re.sub("[^²³¹\u2070-\u209f]+", lambda it: unicodedata.normalize("NFKD", it[0]), text)
    text = " ".join(re.sub("[\xad\u200b\u2060\ufeff]", "", text).split())
    return re.sub(r"^([-+]?\d+)\.0$", r"\1", text if with_case else text.casefold().replace("i\u0307", "i"))


# What a gap stands for, since pd.read_csv makes gaps of labels such as None.
def gap_label(cells: list, column: dict) -> str:
    lost = [it for it in column["categories"] if re.fullmatch("None|NA|N/A|n/a|NULL|null|NaN|nan|#N/?A|<NA>", it)]
    if not lost or set(lost) & set(cells):
        return ""
    message = f"Column {column['name']!r} has gaps where pandas may have read {lost}. Read it with keep_default_na=False, or fill true gaps with ''."
    if len(lost) > 1 or not column.get("complete"):
        raise ValueError(message)
    warnings.warn(f"{message} They are taken as that label.")
    return lost[0]


def read_labels(cells: list, column: dict) -> np.ndarray:
    levels, missing = column["categories"], markers(column)
    exact = {level: code for code, level in enumerate(levels)}
    indexes = {}

    # The codes of the levels that have the same key as this text.
    def find(key: object, text: str) -> list[int]:
        if key not in indexes:
            indexes[key] = {}
            for code, level in enumerate(levels):
                indexes[key].setdefault(key(level), []).append(code)
        return [] if key(text) is None else indexes[key].get(key(text), [])

    def cased_key(text: str) -> str:
        return label_key(text, True)

    def code(cell: object) -> float:
        text = text_of(cell)
        has_lost_spelling = (
            isinstance(cell, (np.datetime64, datetime.datetime)) or isinstance(cell, float) and abs(cell) >= 2**53
        )
        if has_lost_spelling or is_number(cell) and len(find(number_of, text)) > 1:
            refuse(column, "its labels as text", text)
        if str(cell) in exact or text in exact:
            return exact.get(str(cell), exact.get(text))
        if not text or text in column.get("missing", []) or missing and number_of(text) in missing:
            return np.nan
        is_plain = is_number(cell) or re.fullmatch(r"-?(0|[1-9]\d*)(\.\d*[1-9]|\.00?)?", text)
        keys = [cased_key] + [label_key] * (not column.get("caseSensitive")) + [number_of] * bool(is_plain)
        for found in (find(key, text) for key in keys):
            if len(found) == 1 and (not is_gap(text) or is_gap(levels[found[0]])):
                return found[0]
        unseen = np.nan if is_gap(text) or column.get("open") else column.get("unseenCode", np.nan)
        return column["truths"].get(text.lower(), unseen)

    return np.array([*map(code, cells)], float)
