package python

import (
	"math/rand/v2"
	"strings"
	"testing"
)

func TestReturnedValues(t *testing.T) {
	p := newProgram(t, patientRuntime(), obedient)
	for body, want := range map[string]Result{
		`return 0.25`:      {Score: 0.25},
		`return -3`:        {Score: -3},
		`return True`:      {Score: 1},
		`return False`:     {Score: 0},
		`return 0.1 + 0.2`: {Score: 0.30000000000000004},
		`import decimal; return decimal.Decimal("0.5")`:     {Score: 0.5},
		`import fractions; return fractions.Fraction(1, 4)`: {Score: 0.25},
		`return {"score": True}`:                            {Score: 1},
		`return {"score": 1, "reason": None}`:               {Score: 1},
		`return {"score": 1, "reason": "好\n😀"}`:             {1, "好\n😀"},
		`return {"score": 1, "reason": [1, "a"]}`:           {1, "[1, 'a']"},
		`return {"score": 1, "reason": "\ud800"}`:           {1, "\ufffd"},
		`return {"score": 1, "reason": "😀" * 10**6}`:        {1, strings.Repeat("😀", 9999) + "…"},
	} {
		wantScore(t, p, output(body), want)
	}
}

func TestFaultsFailOnlyTheirRow(t *testing.T) {
	p := newProgram(t, patientRuntime(), obedient)
	for _, test := range []struct {
		body string
		line int
		want string
	}{
		{`pass`, 0, "gave None"},
		{`return {"score": None}`, 0, "gave None"},
		{`return float("nan")`, 0, "gave nan"},
		{`return {"score": -float("inf")}`, 0, "gave -inf"},
		{`return 10**400`, 0, "too large"},
		{`return "1"`, 0, "gave the str '1'"},
		{`return [1]`, 0, "gave the list [1]"},
		{`return {"value": 1}`, 0, `no "score" key`},
		{`return 1 / 0`, 5, "ZeroDivisionError: division by zero"},
		{`return row["Output"]`, 5, "KeyError: 'Output' (the row's keys are 'output')"},
		{`import numpy`, 5, "only the standard library"},
		{`import ast; ast.parse("\n\n(")`, 5, "SyntaxError"},
		{`raise ValueError("x" * 10**7)`, 5, "xx…"},
		{`raise KeyboardInterrupt`, 5, "KeyboardInterrupt"},
		{"class Odd(Exception):\n __str__ = None\nraise Odd", 5, "Odd"},
		{`input()`, 5, "EOFError"},
		{`exit(0)`, 5, "called exit()"},
		{`import os; os._exit(0)`, 0, "ended Python instead of returning a score"},
		{`import os; os.abort()`, 0, "crashed Python"},
		{`return body()`, 5, "RecursionError"},
		{`import json; json.loads("[" * 10**6)`, 5, "RecursionError"},
		{"chain = iter([1])\nfor _ in range(10**6): chain = map(int, chain)\nreturn next(chain)", 0, "nested too deeply"},
		{`return len(bytes(300 << 20))`, 5, "needs more than 256 MB of memory"},
	} {
		t.Run(test.want, func(t *testing.T) {
			_, err := p.Run(t.Context(), output(test.body))
			wantFault(t, err, test.line, test.want)
			wantScore(t, p, output(`return 1`), Result{Score: 1})
		})
	}
}

func TestMemoryFilledWithSmallObjects(t *testing.T) {
	p := newProgram(t, patientRuntime(), obedient)
	// Whether the line survives depends on which allocation fails.
	_, err := p.Run(t.Context(), output("kept = []\nwhile True: kept.append(bytearray(400))"))
	if err == nil || !strings.HasSuffix(err.Error(), "needs more than 256 MB of memory") {
		t.Errorf("got %v; want %q", err, "needs more than 256 MB of memory")
	}
	wantScore(t, p, output(`return 1`), Result{Score: 1})
}

func TestFaultIsOnTheInnermostLineOfTheScorer(t *testing.T) {
	p := newProgram(t, patientRuntime(), `import json

def parse(text):
    return json.loads(text)

def score(row):
    return parse(row["output"])
`)
	_, err := p.Run(t.Context(), output("{"))
	wantFault(t, err, 4, "JSONDecodeError")
}

func TestRowArrivesWhole(t *testing.T) {
	p := newProgram(t, patientRuntime(), `def score(row):
    return {"score": len(row["output"]), "reason": "|".join([row["output"][-100:], row["问 题"], *row["passages"]])}`)
	row := map[string]any{"output": strings.Repeat("x", 10<<20), "问 题": "q", "passages": []string(nil)}
	wantScore(t, p, row, Result{10 << 20, strings.Repeat("x", 100) + "|q"})

	random := rand.New(rand.NewPCG(1, 2))
	alphabet := []rune("a \n\r\t\x00\"\\{}<é中😀\u2028")
	for range 200 {
		runes := make([]rune, random.IntN(100))
		for i := range runes {
			runes[i] = alphabet[random.IntN(len(alphabet))]
		}
		text := string(runes)
		row := map[string]any{"output": text, "问 题": text, "passages": []string{text, "p"}}
		wantScore(t, p, row, Result{float64(len(runes)), text + "|" + text + "|" + text + "|p"})
	}
}

func TestRowsDoNotSeeEachOther(t *testing.T) {
	p := newProgram(t, patientRuntime(), `import decimal, io, random, sys
sys.stdout = io.TextIOWrapper(sys.stdout.buffer)
print("ready")
seen = []
def score(row, also=[]):
    seen.append(1)
    also.append(1)
    state = [len(seen), len(also), decimal.getcontext().prec, sys.getrecursionlimit()]
    state.append(random.random() == random.Random(1).random())
    decimal.getcontext().prec = 3
    sys.setrecursionlimit(50)
    sys.stdout = None
    random.seed(1)
    cycle = [bytes(150 << 20)]
    cycle.append(cycle)
    return {"score": 1, "reason": state}
`)
	for range 3 {
		wantScore(t, p, nil, Result{1, "[1, 1, 28, 1000, False]"})
	}
}

func TestMemoryHeldByEarlierRowsIsNotBlamedOnALaterOne(t *testing.T) {
	p := newProgram(t, patientRuntime(), obedient)
	for range 2 {
		wantScore(t, p, output(`import sys; sys.kept = bytes(150 << 20); return 1`), Result{Score: 1})
	}
}

func TestMemoryOutsideTheInterpreterIsLimited(t *testing.T) {
	if builtWithRace() {
		t.Skip("filling the worker's heap takes too long under the race detector")
	}
	p := newProgram(t, patientRuntime(), obedient)
	_, err := p.Run(t.Context(), output("import os\nname = b'x' * (1 << 20)\nwhile True: os.path.exists(name)"))
	wantFault(t, err, 0, "needs more than 256 MB of memory")
}

func TestLongRunsDoNotLeak(t *testing.T) {
	// typing's cache keeps each row's class for a while.
	p := newProgram(t, patientRuntime(), `import typing
class Item: pass
def score(row):
    typing.List[Item]
    return len(object.__subclasses__())`)
	var classes [1100]float64
	for i := range classes {
		result, err := p.Run(t.Context(), nil)
		if err != nil {
			t.Fatal(err)
		}
		classes[i] = result.Score
	}
	if early, late := classes[599], classes[1099]; late > early+10 {
		t.Errorf("the live classes grew from %v to %v", early, late)
	}
}
