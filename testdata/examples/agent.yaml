name: order agent
sets: [requests.csv]
models:
  # Any OpenAI-compatible server. For one that needs a key, add api_key_env: THE_VARIABLE.
  main: {base_url: "http://127.0.0.1:11434/v1", model: granite3.3}
app:
  kind: prompt
  model: main
  system: You look after customers' orders. Ask for an order's number if you lack it.
  tools: tools.json
scorers:
  - {kind: tools}
