"""How alike the output and the reference are, character by character, from 0 to 1."""

from difflib import SequenceMatcher
from typing import Any


def score(row: dict[str, Any]) -> float:
    references = [answer.strip().casefold() for answer in row["acceptable_answers"]]
    if not references:
        raise ValueError("this row has no reference")
    output = row["output"].strip().casefold()
    return max(SequenceMatcher(None, reference, output, autojunk=False).ratio() for reference in references)
