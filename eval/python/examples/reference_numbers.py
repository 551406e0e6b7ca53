"""The share of the reference's numbers that the output has too. 1,200.50 equals 1200.5."""

import re
from decimal import Decimal

# A dash after a letter or digit, as in 3-5 days, is not a minus sign.
NUMBER = re.compile(r"(?:(?<![0-9A-Za-z])-)?\d+(?:,\d{3}(?!\d))*(?:\.\d+)?")


def numbers(text: str) -> set[Decimal]:
    return {Decimal(number.replace(",", "")) for number in NUMBER.findall(text)}


def score(row: dict[str, str]) -> dict[str, object]:
    wanted = numbers(row["reference"])
    if not wanted:
        raise ValueError("the reference has no numbers")
    missing = sorted(wanted - numbers(row["output"]))
    reason = "Missing: " + ", ".join(map(str, missing)) if missing else "Every number is there."
    return {"score": 1 - len(missing) / len(wanted), "reason": reason}
