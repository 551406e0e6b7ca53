package llm

const EnoughCalls = enoughCalls
