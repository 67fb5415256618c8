def refuse(column: dict, needed: str, cell: object) -> None:
    raise ValueError(f"Column {column['name']!r} needs {needed}, not {cell!r}.")


def is_gap(text: str) -> bool:
    return text.lower() in WORDS["anywhere"] and text not in WORDS["lookalikes"]


def is_no_value(text: str, column: dict) -> bool:
    return is_gap(text) or text.lower() in WORDS["amongNumbers"] or text in column.get("missing", [])


def is_number(cell: object) -> bool:
    return isinstance(cell, numbers.Number) and not isinstance(cell, bool)


def text_of(cell: object) -> str:
    return str(cell).removesuffix(".0") if is_number(cell) else str(cell).strip()


# Each cell has a value under some ways to read it.
# A column that rules out the model's own way is read in its own.
def settle(cells: list, readings: list[dict], own: str | None, column: dict, needed: str) -> np.ndarray:
    shown = {frozenset(it) for it in readings if it}
    ways = [way for way in frozenset().union(*shown) if all(way in it for it in shown)]
    values = []
    for cell, reading in zip(cells, readings):
        found = {reading.get(way) for way in ([own] if own in ways else ways or reading)} - {None}
        if len(found) != 1 and not is_no_value(text_of(cell), column) and not column.get("empty"):
            refuse(column, f"{needed} that can be read in just one way", cell)
        values.append(found.pop() if found else np.nan)
    return np.array(values, float)


# By decimal mark, the value of the likes of 1,234.5, $5, (5) and 12%.
def number_readings(text: str) -> dict:
    text = re.sub(r"^\((.*)\)$", r"-\1", text).replace("−", "-")
    text = re.sub(r"^([-+]?)[$€£¥￥₹₩₽₺₪₫₱]\s*|\s*[$€£¥￥₹₩₽₺₪₫₱]$", r"\1", text, count=1)
    readings = {}
    for mark, other in ".,", ",.":
        whole = rf"\d*|[1-9]\d?\d?(?:[{other}\s'’]\d\d\d)+|[1-9]\d?(?:[{other}]\d\d)+[{other}]\d\d\d"
        if found := re.fullmatch(rf"([-+]?)(?=[{mark}]?\d)({whole})(?:[{mark}](\d*))?(?:[eE]([-+]?\d+))?\s*(%?)", text):
            digits = re.sub(r"\D", "", found[2])
            readings[mark] = float(f"{found[1]}{digits}.{found[3] or 0}e{int(found[4] or 0) - 2 * len(found[5])}")
    return readings


def number_of(text: str) -> float | None:
    readings = number_readings(text)
    return None if "," in text and len(readings) > 1 else readings.get(".", readings.get(","))


# A code such as 007 matches only as text. A float32 has the value nearest to the marker.
def markers(column: dict) -> list[float]:
    found = [number_of(it) for it in column.get("missing", []) if not re.fullmatch(r"0\d+|\d{16,}", it)]
    return [it for it in found if it is not None] + [float(np.float32(it)) for it in found if it and it % 1]


def read_numbers(cells: list, column: dict) -> np.ndarray:
    cells = [np.nan if is_no_value(text_of(it), column) else it for it in cells]
    texts = [*map(text_of, cells)]
    is_plain = not re.search("[,_]", "".join(texts))
    mark = column.get("decimal", "." if is_plain else None)
    if is_plain and mark == ".":
        try:
            return np.array(texts, float)
        except ValueError:
            pass

    def readings(cell: object) -> dict:
        text = re.sub("[！-～]", lambda it: chr(ord(it[0]) - 0xFEE0), text_of(cell))
        value = cell if is_number(cell) else FACTS["yesNo"].get(text.lower()) if column.get("yesNo") else None
        if value is not None:
            return dict.fromkeys(".,", float(value))
        return number_readings(re.sub(r"^[<>≤≥≦≧]=?\s*", "", text))

    return settle(cells, [*map(readings, cells)], mark, column, "a number")


def finish_numbers(values: np.ndarray, column: dict) -> np.ndarray:
    values = np.where(np.isin(values, markers(column)), np.nan, values)
    for value in values[abs(values) > 3.4028235e38]:
        refuse(column, "a finite number", float(value))
    return values - column.get("offset", 0)
