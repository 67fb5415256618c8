def work_out(column: dict, read: object) -> np.ndarray:
    slots = [np.asarray(read(it)[0], float) for it in column["operands"]]
    slots += map(np.float64, column["constants"])
    operators = {"+": np.add, "-": np.subtract, "*": np.multiply, "/": np.divide, "<": np.less, "=": np.equal}
    for operator, *places in column["steps"]:
        a, b, c = (slots[at] for at in places)
        with np.errstate(all="ignore"):
            # A gap times 0 keeps the result a gap.
            if operator in operators:
                value = operators[operator](a, b) + 0 * a + 0 * b
            elif operator == "if":
                value = np.where(a == 0, c, b) + 0 * a
            else:
                value = np.where(np.isnan(a), b, a) if operator == "fill" else getattr(np, operator)(a)
            slots.append(np.where(abs(value) < 3.4e38, value, np.nan))
    return slots[-1] - column.get("offset", 0)
