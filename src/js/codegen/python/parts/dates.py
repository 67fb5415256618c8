MONTHS = "january february march april may june july august september october november december".split()
DATE = re.compile(
    r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\W+)?([^:]+?)"
    r"(?:(?: at)?[t ](\d\d?):(\d\d)(?::([0-6]?\d(?:[.,]\d*)?))? *(?:([ap])\.?m\.?)? *"
    r"(?:z|utc|gmt)?(?:([-+])([01]?\d):?(\d\d)?)?)?(?: \(.*\))?"
)
# A date's fields by their digits, with m for a month's name, and the orders that they may be in.
LAYOUTS = {
    "4[12m][12]": ["ymd"],
    "4[2m]": ["ym"],
    "m4": ["my"],
    "[12]m[24]": ["dmy"],
    "m[12][24]": ["mdy"],
    "222": ["dmy", "mdy", "ymd"],
    "[12][12][24]": ["dmy", "mdy"],
}


# By order, the milliseconds since 1970.
def date_readings(text: str, first_year: int) -> dict:
    found = DATE.fullmatch(re.sub(r"^(\d{4})(\d\d)(\d\d)(?!\d)", r"\1-\2-\3", text.lower()))
    # 1.2.10 is more likely a version.
    if not found or re.fullmatch(r"\d+[/.]\d+|[\d ]+|(\d[-.]\d+|\d\d[-.]\d)[-.]\d\d", found[1]):
        return {}
    day, hour, minute, second, half, sign, zone_hours, zone_minutes = found.groups("0")
    hour = int(hour) if half == "0" else int(hour) % 12 + 12 * (half == "p")
    time = round(1000 * float(second.replace(",", "."))) - 60_000 * int(sign + "1") * (
        60 * int(zone_hours) + int(zone_minutes)
    )
    fields = re.findall(r"[^ ,/.-]+", re.sub(r"(?<=\d)(st|nd|rd|th)", "", day))
    layout = "".join(str(len(it)) if it.isdigit() else "m" for it in fields)
    orders = next((orders for pattern, orders in LAYOUTS.items() if re.fullmatch(pattern, layout)), [])
    readings = {}
    for order in orders:
        part = dict(zip(order, fields))
        year = int(part["y"]) if len(part["y"]) == 4 else first_year + (int(part["y"]) - first_year) % 100
        try:
            month = (
                int(part["m"])
                if part["m"].isdigit()
                else [len(part["m"]) > 2 and it.startswith(part["m"]) for it in MONTHS].index(True) + 1
            )
            readings[order] = (
                1000
                * datetime.datetime(
                    year, month, int(part.get("d", 1)), hour, int(minute), tzinfo=datetime.timezone.utc
                ).timestamp()
                + time
            )
        except ValueError:
            pass
    return dict.fromkeys(LAYOUTS["222"], *readings.values()) if len(orders) == 1 and readings else readings


def read_dates(cells: list, column: dict) -> np.ndarray:
    texts = ["" if is_no_value(it, column) else it for it in map(text_of, cells)]
    readings = [date_readings(it, column.get("firstYear", 1969)) for it in texts]
    return settle(cells, readings, column.get("dateOrder"), column, "a date")


def date_parts(moments: np.ndarray, column: dict) -> list:
    when = pd.DatetimeIndex(moments.astype("datetime64[ms]"))
    parts = dict(
        time=moments / 864e5,
        month=when.month,
        day=when.day,
        dayOfYear=when.day_of_year,
        weekday=when.day_of_week + 1,
        hour=moments % 864e5 / 36e5,
    )
    return [parts[it] for it in column["parts"]]
