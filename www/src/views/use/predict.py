def read_rows(path, names):
    """The cells below the first line that has all the names, as text, and their delimiter."""
    with (gzip.open if path.endswith(".gz") else open)(path, "rb") as file:
        content = file.read()
    text = content.decode("utf-16" if content[:2] in [b"\xff\xfe", b"\xfe\xff"] else ENCODING)
    lines = io.StringIO(text, newline="").readlines()[SKIP_LINES:]
    for delimiter in DELIMITERS:
        records = [[cell.strip() for cell in row] for row in csv.reader(lines, delimiter=delimiter, skipinitialspace=True)]
        records = [row for row in records if any(row)]
        # Columns with no names are f0, f1 and so on.
        if not HAS_HEADER and not set(names) <= set(records[0]):
            records.insert(0, [""] * max(map(len, records)))
        for start, first in enumerate(records[:100]):
            header = [name or f"f{at}" for at, name in enumerate(first)]
            if set(names) <= set(header):
                # A line of one cell is a note, as is a comment or a source.
                body = [row for row in records[start + 1:] if row != first and len(row) >= min(2, len(first))]
                body = [row for row in body if not re.match(r"(#|//|%|(Source|Note)s?:) ", row[0])]
                places = {name: header.index(name) for name in names}
                return {name: [row[at] if at < len(row) else "" for row in body] for name, at in places.items()}, delimiter
    raise ValueError(f"{path} has no line with the columns {names}")

TRUTHS = {"true": 1, "yes": 1, "y": 1, "t": 1, "1": 1, "false": 0, "no": 0, "n": 0, "f": 0, "0": 0}
GAPS = ["", "?", "na", "n/a", "n.a.", "#n/a", "#na", "<na>", "nan", "-nan", "null", "(null)", "#null!", "\\n", "undefined"]
NAN = float("nan")

def to_number(cell, mark):
    """Reads the likes of 1,234.5, $5, (5), 12% and <3 under one decimal mark. Anything else is NaN."""
    text = re.sub(r"^[<>≤≥]=?\s*", "", unicodedata.normalize("NFKC", cell)).replace("−", "-")
    text = "".join(it for it in re.sub(r"^\((.*)\)$", r"-\1", text) if unicodedata.category(it) != "Sc")
    between = "[ '’" + ("," if mark == "." else ".") + "]"
    found = re.fullmatch(rf"([-+]?)\s*(\d*|[1-9]\d{{0,2}}(?:{between}\d{{2,3}})*{between}\d{{3}})(?:[{mark}](\d*))?([eE][-+]?\d+)?\s*(%?)", text.strip())
    if not found or not (found[2] or found[3]):
        return NAN
    return float(f"{found[1]}{re.sub(between, '', found[2])}.{found[3] or 0}{found[4] or ''}") / (100 if found[5] else 1)

def shown_mark(cells):
    """The decimal mark, if some cell is a number under only one."""
    for cell in cells:
        marks = [mark for mark in ".," if mark in cell or cell.count("," if mark == "." else ".") > 1]
        marks = [mark for mark in marks if not math.isnan(to_number(cell, mark))]
        if len(marks) == 1 and math.isnan(to_number(cell, "," if marks == ["."] else ".")):
            return marks[0]

def numbers(cells, column):
    mark = shown_mark(cells) or file_mark or column.get("decimal")
    if not mark and delimiter != "," and any("," in cell or (delimiter == ";" and "." in cell) for cell in cells):
        raise ValueError(f"{column['name']} may have decimals or thousands. Set file_mark.")
    values = pd.Series([to_number(cell, mark or ".") for cell in cells])
    if column.get("yesNo"):
        values = values.fillna(pd.Series([TRUTHS.get(cell.lower(), NAN) for cell in cells]))
    missing = [to_number(cell, shown_mark([cell]) or ".") for cell in column.get("missing", []) if cell[:1] not in "<>"]
    return values.mask(values.isin(missing)) - column.get("offset", 0)

def categories(cells, column):
    def key(label):
        label = " ".join(unicodedata.normalize("NFKD", label).split())
        if re.fullmatch(r"-?(0|[1-9]\d*)\.0+", label):
            label = label.split(".")[0]
        return label if column.get("caseSensitive") else label.casefold()
    codes = {label: code for code, label in enumerate(column["categories"])}
    keys = {key(label): code for label, code in codes.items()}
    if keys and all(label in TRUTHS for label in keys):
        by_truth = {TRUTHS[label]: code for label, code in keys.items()}
        keys = {label: by_truth[truth] for label, truth in TRUTHS.items() if truth in by_truth}
    def unknown(cell):
        return NAN if cell.lower() in GAPS and cell not in ["Na", "Nan"] else column.get("unseenCode", NAN)
    return pd.Series([codes.get(cell, keys.get(key(cell), unknown(cell))) for cell in cells])

def dates(cells, column):
    short = [re.fullmatch(r"(\d+)[-./](\d+)[-./](\d+)(.*)", cell) for cell in cells]
    late = [it for it in short if it and len(it[1]) < 3]
    order = column.get("dateOrder")
    if order != "ymd" and any(int(it[1]) > 12 or int(it[2]) > 12 for it in late):
        order = "dmy" if any(int(it[1]) > 12 for it in late) else "mdy"
    if late and not order:
        raise ValueError(f"No date in {column['name']} shows which part is the day.")
    def iso(cell, parts):
        if not parts or len(parts[1]) > 2:
            return cell if re.search(r"\d", cell) else None
        year, month, day = (parts[order.index(part) + 1] for part in "ymd")
        first = column.get("firstYear") or 1969
        return f"{year if len(year) > 2 else first + (int(year) - first) % 100}-{month}-{day}{parts[4]}"
    when = pd.to_datetime(pd.Series(map(iso, cells, short)), utc=True, format="mixed")
    at, epoch = when.dt, pd.Timestamp(0, tz="UTC")
    return pd.DataFrame(dict(
        time=(when - epoch) / pd.Timedelta(days=1), hour=(when - at.floor("D")) / pd.Timedelta(hours=1),
        month=at.month, day=at.day, dayOfYear=at.day_of_year, weekday=at.day_of_week + 1,
    ))[column["parts"]]

def feature(column):
    cells = ["" if cell in column.get("missing", []) else cell for cell in rows[column["name"]]]
    read = dates if column["type"] == "date" else categories if "categories" in column else numbers
    return read(cells, column)

rows, delimiter = read_rows(ROWS_FILE, [column["name"] for column in columns])
file_mark = shown_mark(cell for it in columns if it["type"] == "number" for cell in rows[it["name"]])
