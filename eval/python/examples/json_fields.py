"""The share of required fields that the output, a JSON object, fills in."""

import json

REQUIRED = ["answer", "sources"]


def score(row: dict[str, str]) -> dict[str, object]:
    try:
        data = json.loads(row["output"])
    except ValueError as error:
        return {"score": 0, "reason": f"Not JSON: {error}"}
    if not isinstance(data, dict):
        return {"score": 0, "reason": "JSON, but not an object."}
    missing = [field for field in REQUIRED if data.get(field) in (None, "", [], {})]
    reason = "Missing or empty: " + ", ".join(missing) if missing else "Every field is filled in."
    return {"score": 1 - len(missing) / len(REQUIRED), "reason": reason}
