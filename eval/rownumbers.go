package eval

import (
	"strconv"

	"assay/eval/text"
)

const listedRowNumbers = 50

// RowNumbers counts rows that share a trait and keeps the first of their numbers, for messages.
type RowNumbers struct {
	Count int   `json:"count"`
	First []int `json:"first"`
}

// Add counts a row.
func (n *RowNumbers) Add(number int) {
	if n.Count++; len(n.First) < listedRowNumbers {
		n.First = append(n.First, number)
	}
}

// Words reads like "row 4", or "rows 4, 9 and 120 more".
func (n RowNumbers) Words() text.Message {
	numbers := make([]string, len(n.First))
	for i, number := range n.First {
		numbers[i] = strconv.Itoa(number)
	}
	list := text.Commas(numbers)
	switch {
	case n.Count == 1:
		return text.New("row %s", list)
	case n.Count > len(n.First):
		return text.New("rows %s and %d more", list, n.Count-len(n.First))
	}
	return text.New("rows %s", list)
}

func (n RowNumbers) String() string { return n.Words().String() }
