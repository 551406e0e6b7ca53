package eval

import (
	"encoding/binary"
	"strings"

	"github.com/cespare/xxhash/v2"
)

// The digests in this file are stored, so a change to what one covers needs a migration.

// RowKey is what a row is known by, apart from its position.
type RowKey struct {
	// Input is equal, in any two tasks, for rows with the same query and history, played after the same messages.
	Input uint64
}

// InputColumns lists the columns whose cells, put through ExtendInput in this order, give a row's input.
func (h *Header) InputColumns() []string {
	if h.Roles.History == "" {
		return []string{h.Roles.Query}
	}
	return []string{h.Roles.Query, h.Roles.History}
}

// ExtendInput adds a cell to the digest of an input. A blank history counts as none.
func ExtendInput(digest uint64, cell string) uint64 {
	if cell == "" {
		return digest
	}
	return ExtendDigest(digest, cell)
}

// OwnInput digests the row's query and history cells.
func (r Row) OwnInput() (digest uint64) {
	for _, column := range r.Header.InputColumns() {
		digest = ExtendInput(digest, r.Cell(column))
	}
	return digest
}

// Digest is equal for outputs with the same text and the same tool calls.
func (o *Output) Digest() uint64 {
	digest := xxhash.Sum64String(strings.TrimSpace(o.Text))
	for _, call := range o.ToolCalls {
		digest = ExtendDigest(digest, call.Name, call.Arguments) // a provider makes up a new ID each time
	}
	return digest
}

// Subject is what an annotation is about, in terms that hold in any task.
type Subject struct {
	Input, Output uint64
	// Evidence covers what a score is given against: the reference and the passages.
	Evidence uint64
}

// Subject returns the subject of an annotation on one variant's output, or with WholeRow on all of them in order.
func (l Line) Subject(variant int) Subject {
	subject := Subject{Input: l.Row.Turn.Input(l.Row.OwnInput()), Evidence: ExtendDigest(0, l.Row.Reference())}
	for i, result := range l.Results {
		if variant != i && variant != WholeRow {
			continue
		}
		output := result.Output
		if output == nil || !output.Error.IsZero() {
			output = &Output{}
		}
		subject.Output = combine(subject.Output, output.Digest())
		subject.Evidence = combine(subject.Evidence, ExtendDigest(0, output.Passages...))
	}
	return subject
}

// SubjectOutput returns the Output of the Subject that covers the outputs with these measures.
func SubjectOutput(measures ...Measure) (digest uint64) {
	for _, m := range measures {
		if !m.Is(Answered) {
			m.Digest = (&Output{}).Digest()
		}
		digest = combine(digest, m.Digest)
	}
	return digest
}

// ExtendDigest adds texts to a digest. Their order counts, and so does where one ends and the next begins.
func ExtendDigest(digest uint64, texts ...string) uint64 {
	for _, text := range texts {
		digest = combine(digest, xxhash.Sum64String(text))
	}
	return digest
}

func combine(first, second uint64) uint64 {
	var both [16]byte
	binary.LittleEndian.PutUint64(both[:], first)
	binary.LittleEndian.PutUint64(both[8:], second)
	return xxhash.Sum64(both[:])
}
