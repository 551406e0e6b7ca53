"""1 if the output is short enough, else 0."""

LIMIT = 400


def score(row: dict[str, str]) -> dict[str, object]:
    length = len(row["output"])
    return {"score": length <= LIMIT, "reason": f"{length} characters; the limit is {LIMIT}."}
