package llm_test

import "assay/eval/llm/llmtest"

type (
	received = llmtest.Call
	response = llmtest.Response
)
