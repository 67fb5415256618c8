UNSPACED = "\u3040-\u9fff\U00020000-\U0003ffff"
ALONE = "!-/:-@\\[-^`{-~¡-¿×÷،؛؟۔।॥\u2000-\u2bff\u2e00-\u3098\u309b-\u9fff\U0001f000-\U0010ffff"
DIGIT = re.compile("[0-9٠-٩۰-۹०-९০-৯๐-๙]")


def terms_of(text: str) -> tuple[set[str], int]:
    words = []
    for chunk in re.findall(f"[{UNSPACED}][\u3099\u309a]*|[^ {UNSPACED}]+", label_key(text)):
        is_code = len(DIGIT.findall(chunk)) > 4
        chunk = re.sub("['’\u0300-\u036f\ufe0f]", "", "@" if re.match(r"[^@]+@.*\.|[^:]*://", chunk) else chunk)
        words += [
            "#" if is_code and DIGIT.search(it) else it
            for it in re.findall(f"[{ALONE}][\u3099\u309a]*|[^{ALONE}_\0-\x1f]+", chunk)
        ]
    spelt = [f"<{it}>" for it in words if not DIGIT.search(it) and not re.match(f"[{ALONE}]", it)]
    grams = ["~" + it[at : at + size] for it in spelt for size in (3, 4) for at in range(len(it) + 1 - size)]
    return {*words, *map(" ".join, zip(words, words[1:])), *grams}, len(words)


def read_scores(cells: list, column: dict) -> list:
    first = sum(it.get("scores", 0) for it in COLUMNS[: COLUMNS.index(column)])
    texts = [terms_of(text_of(it)) for it in cells]
    scale = 1 / np.sqrt(np.float32([np.nan if is_gap(text_of(cell)) else it[1] + 4 for cell, it in zip(cells, texts)]))
    scores = []
    for terms, weights, unit in STORED["words"][first : first + column["scores"]]:
        weight = dict(zip(terms.split("_"), weights))
        scores.append(
            np.float32([sum(weight.get(term, 0) for term in it[0]) for it in texts]) * np.float32(unit) * scale
        )
    return scores
