# The help pages lack the answers to four of the questions on returns.
name: help pages
sets: [questions.csv]
models:
  # Any OpenAI-compatible server. For one that needs a key, add api_key_env: THE_VARIABLE.
  main: {base_url: "http://127.0.0.1:11434/v1", model: granite3.3}
app:
  kind: prompt
  model: main
  system: "Answer in one sentence, from these passages only: {{passages}}"
  knowledge: {path: help}
scorers:
  - {kind: rag, model: main}
