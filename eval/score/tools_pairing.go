package score

import (
	"slices"

	"assay/eval"
	"assay/eval/text"
)

// unpaired stands for the index of a call that has no partner.
const unpaired = -1

// callPairing finds, for each expected call, the call that was made for it.
type callPairing struct {
	expected, made []decodedCall
	// wrong counts, by expected call and then by call made, the arguments that differ. It is unpaired for another tool.
	wrong [][]int
	// madeFor has an entry for each expected call, and expectedOf for each call made.
	madeFor, expectedOf []int
}

// callFault is a pair of calls with what is wrong with it in words.
type callFault struct {
	eval.CallPair
	sentences []text.Message
}

func newCallPairing(expected []decodedCall, made []eval.ToolCall) *callPairing {
	p := &callPairing{
		expected: expected, madeFor: slices.Repeat([]int{unpaired}, len(expected)), expectedOf: slices.Repeat([]int{unpaired}, len(made)),
	}
	for _, call := range made {
		p.made = append(p.made, decodeCall(call))
	}
	for _, want := range expected {
		counts := make([]int, len(made))
		for m, got := range p.made {
			counts[m] = countWrong(got, want)
		}
		p.wrong = append(p.wrong, counts)
	}
	return p
}

func countWrong(got, want decodedCall) int {
	switch {
	case got.Name != want.Name:
		return unpaired
	case got.malformed():
		return len(want.arguments) + 1
	case want.arguments == nil:
		return 0
	}
	return len(mismatches(got.arguments, want.arguments))
}

func (p *callPairing) right(e, m int) bool    { return p.wrong[e][m] == 0 }
func (p *callPairing) sameTool(e, m int) bool { return p.wrong[e][m] != unpaired }
func (p *callPairing) join(e, m int)          { p.madeFor[e], p.expectedOf[m] = m, e }

// inOrder returns a call for each expected one, in the expected order, or false if there are no such calls.
// Taking the earliest that fits never spoils a later choice.
func (p *callPairing) inOrder(fits func(e, m int) bool) (chosen []int, ok bool) {
	for m := range p.made {
		if e := len(chosen); e < len(p.expected) && fits(e, m) {
			chosen = append(chosen, m)
		}
	}
	return chosen, len(chosen) == len(p.expected)
}

// findRight gives an expected call a right one, if need be by moving others to other right ones. Done for each in
// turn, this makes as many right pairs as there can be (Kuhn's algorithm), which taking the first that fits does not.
func (p *callPairing) findRight(e int, tried []bool) bool {
	for _, takenToo := range []bool{false, true} {
		for m := range p.made {
			if holder := p.expectedOf[m]; !tried[m] && p.right(e, m) && (holder == unpaired || takenToo) {
				if tried[m] = true; holder == unpaired || p.findRight(holder, tried) {
					p.join(e, m)
					return true
				}
			}
		}
	}
	return false
}

// pairRest joins calls that have no partner yet and that fit, those with the fewest wrong arguments first.
func (p *callPairing) pairRest(fits func(e, m int) bool) {
	var open [][2]int
	for e := range p.expected {
		for m := range p.made {
			if p.madeFor[e] == unpaired && p.expectedOf[m] == unpaired && fits(e, m) {
				open = append(open, [2]int{e, m})
			}
		}
	}
	slices.SortStableFunc(open, func(a, b [2]int) int { return p.wrong[a[0]][a[1]] - p.wrong[b[0]][b[1]] })
	for _, pair := range open {
		if e, m := pair[0], pair[1]; p.madeFor[e] == unpaired && p.expectedOf[m] == unpaired {
			p.join(e, m)
		}
	}
}

func (p *callPairing) pairAll(s toolsScorer) {
	if chosen, ok := p.inOrder(p.right); ok {
		for e, m := range chosen {
			p.join(e, m)
		}
		return
	}
	for e := range p.expected {
		p.findRight(e, make([]bool, len(p.made)))
	}
	p.pairRest(p.sameTool)
	// Where extra calls are allowed, a call to another tool is one of those, and no attempt at the expected one.
	p.pairRest(func(int, int) bool { return !s.allowsExtra })
}

// pairs returns each expected call with its partner, and then the calls that are left.
func (p *callPairing) pairs(s toolsScorer) (pairs []callFault) {
	p.pairAll(s)
	latest := unpaired
	for e, m := range p.madeFor {
		pair := p.judge(e, m)
		if s.ordered && pair.Fault == eval.NoDiagnosis {
			if m < latest {
				pair.blame(eval.DiagnosisWrongOrder, text.New("Call %d, to %s, should come after call %d, to %s.",
					m+1, quote(p.made[m].Name), latest+1, quote(p.made[latest].Name)))
			}
			latest = max(latest, m)
		}
		pairs = append(pairs, pair)
	}
	for m, got := range p.made {
		pair := callFault{CallPair: eval.CallPair{Made: m + 1}}
		switch {
		case p.expectedOf[m] != unpaired:
			continue
		case len(p.expected) == 0:
			pair.blame(eval.DiagnosisUnwantedCall, text.New("No call was expected, but %s was called.", quote(got.Name)))
		case s.allowsExtra:
		case got.malformed():
			pair.blame(eval.DiagnosisMalformedCall, malformedSentence(got))
		default:
			pair.blame(eval.DiagnosisExtraCall, text.New("The call %s was not expected.", quote(got.String())))
		}
		pairs = append(pairs, pair)
	}
	return pairs
}

// judge says what is wrong with the call that was made for an expected one.
func (p *callPairing) judge(e, m int) callFault {
	want := p.expected[e]
	pair := callFault{CallPair: eval.CallPair{Expected: &want.ToolCall, Made: m + 1}}
	switch {
	case m == unpaired:
		pair.blame(eval.DiagnosisMissingCall, text.New("The call %s was expected, but not made.", quote(want.String())))
	case p.made[m].malformed():
		pair.blame(eval.DiagnosisMalformedCall, malformedSentence(p.made[m]))
	case !p.sameTool(e, m):
		pair.blame(eval.DiagnosisWrongTool, text.New("The tool %s was called in place of %s.", quote(p.made[m].Name), quote(want.Name)))
	case !p.right(e, m):
		for _, found := range mismatches(p.made[m].arguments, want.arguments) {
			pair.blame(eval.DiagnosisWrongArgument, found.sentence(want.Name))
			pair.WrongArguments = append(pair.WrongArguments, found.argument)
		}
	}
	return pair
}

func (f *callFault) blame(fault eval.Diagnosis, sentence text.Message) {
	f.Fault, f.sentences = fault, append(f.sentences, sentence)
}

func malformedSentence(call decodedCall) text.Message {
	if eval.Blank(call.Name) {
		return text.New("A call names no tool.")
	}
	return text.New("The arguments of the call to %s are not a JSON object: %s.", quote(call.Name), quote(call.Arguments))
}

// rightTools reports whether the calls, once paired, would be as expected if arguments did not count.
func (p *callPairing) rightTools(s toolsScorer) bool {
	if len(p.made) > len(p.expected) && (!s.allowsExtra || len(p.expected) == 0) {
		return false
	}
	if s.ordered {
		_, ok := p.inOrder(p.sameTool)
		return ok
	}
	for e, m := range p.madeFor {
		if m == unpaired || !p.sameTool(e, m) {
			return false
		}
	}
	return true
}
