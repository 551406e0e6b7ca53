"""Writes vectors.json: what sacrebleu and rouge-score give on pairs of English sentences.

pip install sacrebleu rouge-score && python vectors.py > vectors.json
"""

import json
from importlib import import_module
from importlib.metadata import version

PAIRS: list[tuple[str, str]] = [
    (
        "Refunds reach your card within 5-7 working days.",
        "A refund takes 5 to 7 working days to reach your card.",
    ),
    (
        "The parcel left our depot on Monday.",
        "The parcel left our depot on Monday morning.",
    ),
    ("the parcel left our depot on monday", "The Parcel left our Depot on Monday."),
    ("Yes", "Yes."),
    ("No.", "Yes, you can."),
    ("Tuesday", "blue"),
    ("a", "a b"),
    ("go go go go go go", "go home and go to bed"),
    ("bed to go and home go", "go home and go to bed"),
    ("It costs $1,299.50, or 3.5% more.", "It costs $1,299.50 (about 3.5% more)."),
    (
        "Don't reset it; it's the owner's job!",
        "Do not reset it: that's the owner's job.",
    ),
    (
        "Write to help@example.com/billing... or call.",
        "Write to help@example.com, or call 555-0142.",
    ),
    ("Use the built-\nin timer.\nThen wait.", "Use the built-in timer, then wait."),
    (
        "Fish &amp; chips &lt;hot&gt; &quot;today&quot;",
        'Fish & chips <hot> "today" only',
    ),
    ("Version 2.0.1, build 7,.5 .. done.,", "Version 2.0.1 , build 7 is done ."),
    ("She said “hello” — and left.", "She said hello and then left."),
    ("snake_case and   CamelCase\tnames", "snake case and camel case names"),
    (
        "Open Settings, choose Billing, and press Cancel plan. You keep access until the month ends.",
        "To cancel, open Settings and then Billing. Access lasts until the end of the month you paid for.",
    ),
    (
        "Keep the receipt.",
        "Keep the receipt, the box, and the warranty card, and bring all three to any of our shops.",
    ),
    (
        "Keep the receipt, the box, and the warranty card, and bring them along.",
        "Keep the receipt.",
    ),
]


def main() -> None:
    sacrebleu = import_module("sacrebleu")
    rouge = import_module("rouge_score.rouge_scorer").RougeScorer(["rouge1", "rougeL"])
    lines = []
    for output, reference in PAIRS:
        rouges = rouge.score(reference, output)
        vector = {
            "output": output,
            "reference": reference,
            "bleu": sacrebleu.sentence_bleu(output, [reference]).score / 100,
            "chrf": sacrebleu.sentence_chrf(output, [reference]).score / 100,
            "rouge_l": rouges["rougeL"].fmeasure,
            "token_f1": rouges["rouge1"].fmeasure,
        }
        lines.append(vector)
    made_with = f"sacrebleu {version('sacrebleu')}, rouge-score {version('rouge-score')}"
    print(json.dumps({"made_with": made_with, "vectors": lines}, indent=2, ensure_ascii=False))


if __name__ == "__main__":
    main()
