package eval

// KnowledgeBase is a named collection of documents that prompt applications retrieve from.
type KnowledgeBase struct {
	ID   int64  `json:"id"`
	Name string `json:"name"`
	// EmbeddingModel names the model whose ranking is fused with BM25's, or is empty.
	EmbeddingModel string `json:"embedding_model,omitempty"`
	Documents      int    `json:"documents"`
	Passages       int    `json:"passages"`
	// Size is the bytes of text in the documents.
	Size int64 `json:"size"`
}
