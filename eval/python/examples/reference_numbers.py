"""The share of the reference's numbers that the output has too. 1,200.50 equals 1200.5."""

import re
from decimal import Decimal
from typing import Any

# A dash after a letter or digit, as in 3-5 days, is not a minus sign.
NUMBER = re.compile(r"(?:(?<![0-9A-Za-z])-)?\d+(?:,\d{3}(?!\d))*(?:\.\d+)?")


def numbers(text: str) -> set[Decimal]:
    return {Decimal(number.replace(",", "")) for number in NUMBER.findall(text)}


def score(row: dict[str, Any]) -> dict[str, object]:
    answers = [found for found in map(numbers, row["acceptable_answers"]) if found]
    if not answers:
        raise ValueError("the reference has no numbers")
    given = numbers(row["output"])
    wanted = min(answers, key=lambda answer: len(answer - given) / len(answer))
    missing = sorted(wanted - given)
    reason = "Missing: " + ", ".join(map(str, missing)) if missing else "Every number is there."
    return {"score": 1 - len(missing) / len(wanted), "reason": reason}
