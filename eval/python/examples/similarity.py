"""How alike the output and the reference are, character by character, from 0 to 1."""

from difflib import SequenceMatcher


def score(row: dict[str, str]) -> float:
    reference = row["reference"].strip().casefold()
    if not reference:
        raise ValueError("this row has no reference")
    output = row["output"].strip().casefold()
    return SequenceMatcher(None, reference, output, autojunk=False).ratio()
