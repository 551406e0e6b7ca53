"""The share of the output's sentences that do not repeat an earlier one."""

import re

SENTENCE_END = re.compile(r"[.!?](?:\s|$)|[。！？\n]")


def score(row: dict[str, str]) -> dict[str, object]:
    parts = (part.strip().casefold() for part in SENTENCE_END.split(row["output"]))
    sentences = [part for part in parts if part]
    if not sentences:
        return {"score": 0, "reason": "The output has no sentences."}
    distinct = len(set(sentences))
    return {"score": distinct / len(sentences), "reason": f"{distinct} of {len(sentences)} sentences are distinct."}
