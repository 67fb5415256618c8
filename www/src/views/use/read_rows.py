def read_rows(path: str, names: list[str]) -> pd.DataFrame:
    """The cells below the first line that has all the names, as text."""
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
                return pd.DataFrame({name: [row[at] if at < len(row) else "" for row in body] for name, at in places.items()})
    raise ValueError(f"{path} has no line with the columns {names}")
