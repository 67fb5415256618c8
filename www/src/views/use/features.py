def words(text):
    plain = "".join(it if it in "²³¹" or "\u2070" <= it <= "\u209f" else unicodedata.normalize("NFKD", it) for it in text)
    plain = re.sub("[\xad\u200b\u2060\ufeff]", "", plain).lower().replace("ß", "ss").replace("ς", "σ")
    unspaced = "\u3040-\u9fff\U00020000-\U0003ffff"
    alone = "!-/:-@\\[-^`{-~¡-¿×÷،؛؟۔।॥\u2000-\u2bff\u2e00-\u3098\u309b-\u9fff\U0001f000-\U0010ffff"
    digits = lambda part: len(re.findall("[0-9٠-٩۰-۹०-९০-৯๐-๙]", part))
    plain = re.sub(r"^(-?(0|[1-9]\d*))\.0+$", r"\1", plain.strip())
    for chunk in re.findall(rf"[{unspaced}][\u3099\u309a]*|[^\s{unspaced}]+", plain):
        is_code = digits(chunk) > 4
        chunk = re.sub("['’\u0300-\u036f\ufe0f]", "", "@" if re.match(r"[^@]+@.*\.|[^:]*://", chunk) else chunk)
        for word in re.findall(f"[{alone}][\u3099\u309a]*|[^{alone}_\0-\x1f]+", chunk):
            yield "#" if is_code and digits(word) else word, not digits(word) and not re.match(f"[{alone}]", word)

def scores(cells, stored):
    weights = [dict(zip(terms.split("_"), steps)) for terms, steps, _ in stored]
    def of(cell):
        if cell.lower() in GAPS and cell not in ["Na", "Nan"]:
            return [NAN] * len(stored)
        found = list(words(cell))
        terms = {word for word, _ in found} | {f"{a} {b}" for (a, _), (b, _) in zip(found, found[1:])}
        terms |= {"~" + f"<{word}>"[at:at + size] for word, splits in found if splits for size in (3, 4) for at in range(len(word) + 3 - size)}
        scale = np.float32(1) / np.sqrt(np.float32(len(found) + 4))
        return [np.float32(sum(own.get(term, 0) for term in terms)) * np.float32(it[2]) * scale for own, it in zip(weights, stored)]
    return pd.DataFrame(map(of, cells))

def with_computed(parts):
    """Adds the scores of text after their columns, and the derived features at the end."""
    stored = json.loads(booster.attr("sherwood"))
    for column, own in zip(columns, parts):
        count = column.get("scores", 0)
        own += [scores(rows[column["name"]], stored["words"][:count])] if count else []
        del stored["words"][:count]
    values = pd.concat(sum(parts, []), axis=1).to_numpy("float32")
    for sign, left, right, *centres in stored["derived"]:
        a, b = (values[:, [left, right]] - np.float32(centres)).T
        with np.errstate(all="ignore"):
            made = {"+": a + b, "-": a - b, "*": a * b, "/": a / b}[sign]
        values = np.column_stack([values, np.where(np.isfinite(made), made, np.float32(NAN))])
    return values

