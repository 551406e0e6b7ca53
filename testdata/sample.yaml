# Two support bots for Larkspan, an invented invoicing product. The questions and both bots' answers were written
# for this sample. It needs no key and no network:
#
#   assay run testdata/sample.yaml
name: "Sample: old and new support bot"
sets: [sample.csv]
columns: {output: old_bot}
app: {kind: recorded, column: old_bot}
scorers:
  # 1 if the answer states every fact that the row lists. It cannot see a false claim beside them; a judge can.
  - name: has_key_facts
    kind: rule
    rules: [{op: contains_all, value: "{{key_facts}}"}]
  # 1 unless the bot declines. Every question has an answer, though in two rows the passages miss it.
  - name: answered
    kind: rule
    rules: [{op: contains_any, values: ["can't help", "don't have information", "couldn't find"], not: true}]
  # The share of words in common with the reference, from 0 to 1. It measures wording, not truth.
  - name: word_overlap
    kind: rule
    rules: [{op: token_f1}]
primary: has_key_facts
breakdown: category
compare:
  variants:
    - {name: new bot, app: {column: new_bot}}
