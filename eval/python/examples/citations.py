"""The share of citations, written like [2], that point to a passage that exists."""

import re
from typing import Any


def score(row: dict[str, Any]) -> dict[str, object]:
    cited = {int(number) for number in re.findall(r"\[(\d{1,3})\]", row["output"])}
    if not cited:
        return {"score": 0, "reason": "The output cites nothing."}
    unknown = sorted(number for number in cited if not 1 <= number <= len(row["passages"]))
    reason = f"No such passage: {unknown}" if unknown else "Every citation points to a passage."
    return {"score": 1 - len(unknown) / len(cited), "reason": reason}
