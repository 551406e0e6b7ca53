package eval

import (
	"fmt"
	"strconv"
	"strings"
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

// String reads like "row 4", or "rows 4, 9 and 120 more".
func (n RowNumbers) String() string {
	numbers := make([]string, len(n.First))
	for i, number := range n.First {
		numbers[i] = strconv.Itoa(number)
	}
	list := strings.Join(numbers, ", ")
	switch {
	case n.Count == 1:
		return "row " + list
	case n.Count > len(n.First):
		return fmt.Sprintf("rows %s and %d more", list, n.Count-len(n.First))
	}
	return "rows " + list
}
