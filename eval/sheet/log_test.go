package sheet

import (
	"fmt"
	"strings"
	"testing"

	"assay/eval"
)

const (
	hi      = `{"role":"user","content":"Hi"}`
	hello   = `{"role":"assistant","content":"Hello"}`
	where   = `{"role":"user","content":"Where?"}`
	rome    = `{"role":"assistant","content":"Rome"}`
	twoTurn = `[` + hi + `,` + hello + `,` + where + `,` + rome + `]`
)

func csvCell(cell string) string { return `"` + strings.ReplaceAll(cell, `"`, `""`) + `"` }

func TestLogsGiveTheirLastTurn(t *testing.T) {
	t.Parallel()
	last := "query|history|output\n%d Where?|[" + hi + "," + hello + "]|Rome"
	testReads(t, []readCase{
		{"JSON Lines", `{"messages":` + twoTurn + `}`, Options{}, fmt.Sprintf(last, 1), `"messages" holds conversations`},
		{"under a key", `{"data":[{"conversations":` + twoTurn + `}]}`, Options{}, fmt.Sprintf(last, 1), ""},
		{"a bare list", twoTurn, Options{}, fmt.Sprintf(last, 1), `"messages" holds conversations`},
		{"a bare list a line", twoTurn + "\n[" + hi + "]", Options{}, fmt.Sprintf(last, 1) + "\n2 Hi|[]|", ""},
		{"a list of bare lists", "[\n" + twoTurn + "]", Options{}, fmt.Sprintf(last, 1), ""},
		{
			"messages as rows", "[" + hi + "," + hello + "]", Options{Roles: eval.Roles{Query: "content"}},
			"role|content\n1 user|Hi\n2 assistant|Hello", "",
		},
		{"any header", "log\n" + csvCell(twoTurn), Options{}, fmt.Sprintf(last, 2), ""},
		{"the query itself", `{"query":` + twoTurn + `}`, Options{}, fmt.Sprintf(last, 1), ""},
		{"kept as text", `[{"query":[` + hi + `]}]`, Options{Turns: TurnsText}, "query\n1 [" + hi + "]", ""},
		{"beside a plain query", `{"query":"Why?","messages":[` + hi + `]}`, Options{}, "query|messages\n1 Why?|[" + hi + "]", ""},
		{
			"a request with its system prompt", `{"system":[{"type":"text","text":"Be brief"}],"messages":[` + hi + `]}`, Options{},
			`system|query|history` + "\n" + `1 [{"type":"text","text":"Be brief"}]|Hi|[{"role":"system","content":"Be brief"}]`, "",
		},
		{
			"a target", `{"input":[{"speaker":"user","text":"Hi"}],"targets":[{"text":"Hello"}]}`, Options{},
			"input|targets|reference\n" + `1 Hi|[{"text":"Hello"}]|Hello`, "",
		},
		{
			"an image", `{"messages":[{"role":"user","content":[{"type":"text","text":"What?"},{"type":"image_url","image_url":{}}]}]}`,
			Options{}, "query|left_out\n1 What?|image_url", `left out: "image_url". They are in row 1`,
		},
		{
			"a signal to stop", `{"traj":[` + hi + `,` + hello + `,{"role":"user","content":"Bye ###STOP###"}]}`, Options{},
			"query|output\n1 Hi|Hello", "signal to stop",
		},
		{
			"calls, results and passages", `{"turns":[` + hi +
				`,{"role":"ai","tools_called":[{"name":"f","input_parameters":{"n":1}}]},{"role":"tool","content":"7"},` +
				`{"role":"ai","content":"Seven","retrieval_context":["p"]}]}`, Options{},
			"query|output|retrieval_context|tool_calls|tool_results\n" + `1 Hi|Seven|["p"]|[{"name":"f","arguments":{"n":1}}]|7`, "",
		},
	})
}

// under returns every row's cell in a column.
func (r result) under(column string) (cells []string) {
	for _, row := range r.rows {
		cells = append(cells, eval.Row{Header: eval.NewHeader(r.Columns, r.Roles), Cells: row}.Cell(column))
	}
	return cells
}

func TestEachTurnHasTheLogsOwnHistory(t *testing.T) {
	t.Parallel()
	line := `{"messages":` + twoTurn + `,"reference":"In Rome","topic":"maps"}` + "\n"
	r := mustRead(t, line+line, Options{Turns: TurnsEach})
	equal(t, r.numbers, []int{1, 2, 3, 4})
	equal(t, r.under(r.Roles.Query), []string{"Hi", "Where?", "Hi", "Where?"})
	equal(t, r.under(r.Roles.Output)[:2], []string{"Hello", "Rome"})
	equal(t, r.under(r.Roles.History)[:2], []string{"[]", "[" + hi + "," + hello + "]"})
	equal(t, r.under(r.Roles.Reference)[:2], []string{"", "In Rome"})
	equal(t, r.under("topic")[:2], []string{"maps", "maps"})
	if names := r.under(r.Roles.Conversation); names[0] != names[1] || names[1] == names[2] {
		t.Errorf("the conversations are %q", names)
	}
}

func TestColumnsOfALogMayAppearLate(t *testing.T) {
	t.Parallel()
	r := mustRead(t, strings.Repeat(`{"messages":[`+hi+"]}\n", sampleRows)+`{"messages":`+twoTurn+"}", Options{})
	equal(t, r.Roles, eval.Roles{Query: "query", History: "history", Output: "output"})
	equal(t, r.under("output")[sampleRows], "Rome")
}

func TestScriptsHaveAReferenceForEachTurn(t *testing.T) {
	t.Parallel()
	r := mustRead(t, `{"turns":["a","b"],"reference":["A",""]}`+"\n"+`{"turns":["c","d"],"reference":"D"}`, Options{})
	equal(t, r.Roles, eval.Roles{Query: "query", Reference: "reference", Conversation: "conversation"})
	equal(t, r.under("query"), []string{"a", "b", "c", "d"})
	equal(t, r.under("reference"), []string{"A", "", "", "D"})
}

func TestCallsExpectedOfAConversationGoToTheirTurns(t *testing.T) {
	t.Parallel()
	call := func(name string, n int) string { return fmt.Sprintf(`{"name":%q,"arguments":{"n":%d}}`, name, n) }
	log := func(first int) string {
		return `{"user_input":[` + hi + `,{"type":"ai","tool_calls":[` + call("f", first) + `]},` + where +
			`,{"type":"ai","tool_calls":[` + call("g", 2) + `]}],"reference_tool_calls":[` + call("f", 1) + `,` + call("g", 2) + "]}\n"
	}
	f, g, both := "["+call("f", 1)+"]", "["+call("g", 2)+"]", "["+call("f", 1)+","+call("g", 2)+"]"
	r := mustRead(t, log(1)+log(9), Options{})
	equal(t, r.under(r.Roles.ExpectedTools), []string{g, both})
	r = mustRead(t, log(1)+log(9), Options{Turns: TurnsEach})
	equal(t, r.under(r.Roles.ExpectedTools), []string{f, g, f, g})
}

func TestEverydayHeadersTakeARoleOnlyIfTheirCellsFit(t *testing.T) {
	t.Parallel()
	for content, want := range map[string]eval.Roles{
		"query,history,tools,tool_calls,conversation\nWhy?,Rome fell,hammer,3,\"A: Hi\nB: Hello\"": {},
		"query,session_id\nWhy?,7": {},
		"query,会话\nWhy?,7":         {Conversation: "会话"},
		"query,chat_history,session_id\nWhy?," + csvCell(twoTurn) + ",7":  {History: "chat_history", Conversation: "session_id"},
		`{"query":"Why?","conversation_id":"7","parent_message_id":null}`: {Conversation: "conversation_id"},
		`{"query":"Why?","functions":[{"name":"f"}],"tools_called":["f"],"expected_tools":[]}`: {
			Tools: "functions", ToolCalls: "tools_called", ExpectedTools: "expected_tools",
		},
		"query,history\n" + strings.Repeat("Why?,\n", sampleRows) + "Why?,Rome fell": {},
	} {
		want.Query = "query"
		equal(t, mustRead(t, content, Options{}).Roles, want)
	}
}

func TestConversationsThatCannotBeUsedAreRefused(t *testing.T) {
	t.Parallel()
	turns := func(n int) string { return "[" + strings.Repeat(hi+",", n-1) + hi + "]" }
	typed := func(n int, query string) string { return "conversation,query\n" + strings.Repeat("a,"+query+"\n", n) }
	equal(t, mustRead(t, `{"messages":`+turns(eval.MaxTurns)+"}", Options{Turns: TurnsEach}).Rows, eval.MaxTurns)
	equal(t, mustRead(t, typed(eval.MaxTurns, "Hi"), Options{}).Rows, eval.MaxTurns)
	testRefusals(t, []refusal{
		{"a long log", `{"messages":` + turns(eval.MaxTurns+1) + "}", Options{}, "", "row 1 has more than 200 turns"},
		{"a long bare list", "[" + hello + "," + turns(eval.MaxTurns + 1)[1:], Options{}, "", "row 1 has more than 200 turns"},
		{
			"several in one bare list", `[{"role":"user","content":"Hi","session_id":1},{"role":"ai","content":"Bye","session_id":2}]`,
			Options{}, "", "more than one conversation",
		},
		{"a long history", `{"query":"Hi","history":` + turns(eval.MaxTurns) + "}", Options{}, "", "more than 200 turns"},
		{"many rows", typed(eval.MaxTurns+1, "Hi"), Options{}, "", `Row 202 makes the conversation "a" longer`},
		{"large rows", typed(17, strings.Repeat("x", 1<<20)), Options{}, "", "larger than 16 MB"},
		{"newest first", "conversation,query,created_at\na,Hi,9\na,Why?,8", Options{}, "", "sort the rows by created_at"},
		{"a cut list", "messages\n" + csvCell(twoTurn[:40]), Options{}, "", `"messages" in row 2 cannot be read`},
		{"a later history", "query,history\na," + csvCell(twoTurn) + "\nb,Hi", Options{}, "", `"history" in row 3`},
		{"broken calls", "query,expected_tools\na," + csvCell(`[{"name": "f"`), Options{}, "", "not a list of tool calls"},
		{"too few references", `{"turns":["a","b"],"reference":["A"]}`, Options{}, "", "2 turns, but its list"},
		{"no user", `{"messages":[` + hello + `]}`, Options{}, "", "has text from the user"},
		{"a reply", `{"type":"message","role":"assistant","content":[]}`, Options{}, "", "reply without the question"},
		{"an unknown choice", "query\na", Options{Turns: "all"}, "turns", "last, each and text"},
	})
}

func TestATypedNameMayBeCapitalised(t *testing.T) {
	t.Parallel()
	r := mustRead(t, "conversation,query\nreturns,a\nReturns ,b\n,c\nRETURNS,d", Options{})
	equal(t, r.under("conversation"), []string{"returns", "returns", "", "RETURNS"})
	wantNote(t, r.Notes, "no conversation is named: row 4")
}

func TestDifysAgentStepsAreCalls(t *testing.T) {
	t.Parallel()
	r := mustRead(t, `{"data":[{"conversation_id":"7","query":"Draw","answer":"Done","retriever_resources":[],"agent_thoughts":[
		{"tool":"a.b;c","tool_input":"{\"a.b\": {\"n\": 1}, \"c\": {}}"},{"tool":"","tool_input":""}]}]}`, Options{})
	equal(t, r.under(r.Roles.ToolCalls), []string{`[{"name":"a.b","arguments":{"n":1}},{"name":"c","arguments":{}}]`})
	equal(t, r.Roles.Conversation, "conversation_id")
}
