package llm

import (
	"math/rand/v2"
	"strings"
	"testing"
)

func TestReasoningIsPartedFromTheAnswer(t *testing.T) {
	const dify = `<details style="color:gray;background-color: #f8f8f8;padding: 8px;border-radius: 4px;" open> ` +
		"<summary> Thinking... </summary>\n"
	for _, text := range []string{
		"<think>Oslo? No.</think>Bergen",
		"\n<think>\nOslo? No.\n</think>\n\nBergen",
		"Oslo? No.\n</think>\n\nBergen",
		"Oslo? No.</think>Bergen",
		"Oslo? No. </think> Bergen",
		"<thinking>Oslo? No.</thinking>Bergen",
		"<thought>Oslo? No.</thought>Bergen",
		"<reasoning>Oslo? No.</reasoning>Bergen",
		"<seed:think>Oslo? No.</seed:think>Bergen",
		"Oslo? No.</mm:think>Bergen",
		"<think:opensource>Oslo? No.</think:opensource>Bergen",
		"<longcat_think>\nOslo? No.\n</longcat_think>\nBergen",
		"[THINK]Oslo? No.[/THINK]Bergen",
		"◁think▷Oslo? No.◁/think▷Bergen",
		"Oslo? No.<|close|>think<|sep|><|open|>response<|sep|>Bergen<|close|>response<|sep|>",
		"<|channel>thought\nOslo? No.<channel|>Bergen",
		"<|channel|>analysis<|message|>Oslo? No.<|end|><|start|>assistant<|channel|>final<|message|>Bergen<|return|>",
		"analysisOslo? No.assistantfinalBergen",
		"<|START_THINKING|>Oslo? No.<|END_THINKING|><|START_RESPONSE|>Bergen<|END_RESPONSE|>",
		"<|begin_of_thought|>Oslo? No.<|end_of_thought|><|begin_of_solution|>Bergen<|end_of_solution|>",
		"Here is my thought process: Oslo? No. Here is my response: Bergen",
		dify + "Oslo? No.\n</details>\n\nBergen",
		"<details type=\"reasoning\" done=\"true\">\n<summary>Thought for 2 seconds</summary>\nOslo? No.\n</details>\nBergen",
		"Bergen\n<think>Oslo? No.",
	} {
		if answer, reasoning := SplitReasoning(text); answer != "Bergen" || reasoning != "Oslo? No." {
			t.Errorf("%q gives the answer %q and the reasoning %q", text, answer, reasoning)
		}
	}
	for _, c := range [][3]string{
		{"<think>never closed", "", "never closed"},
		{`<think>It is "Oslo"</think>"Bergen"`, `"Bergen"`, `It is "Oslo"`},
		{"<think>Use `x`</think>`y`", "`y`", "Use `x`"},
		{"<think>\na\n</think>我来查一下<think>\nb\n</think>卑尔根", "我来查一下卑尔根", "a\n\nb"},
		{"No <think> tag is wanted. Oslo?\n</think>\n\nBergen", "Bergen", "No <think> tag is wanted. Oslo?"},
		{"<think>a</think>Split on `x.<think>` first.", "Split on `x.<think>` first.", "a"},
		{"<think>```\nx\n```</think>```\ny\n```", "```\ny\n```", "```\nx\n```"},
		{"<think></think>b", "b", ""},
		{"Let me search. <think>Oslo?</think>Bergen", "Let me search. Bergen", "Oslo?"},
		{"<think>a</think>I will look.<think>b</think> Found.", "I will look. Found.", "a\n\nb"},
		{`{"score":0}</think>{"score":1}`, `{"score":1}`, `{"score":0}`},
		{`{"score":1} <think>{"score":0}</think>`, `{"score":1}`, `{"score":0}`},
		{"<think>it ends at `</think>`, so</think>b", "b", "it ends at `</think>`, so"},
		{`<think>a</think>{"reason":"Odd.</think> is in it"}`, `{"reason":"Odd.</think> is in it"}`, "a"},
		{`<think>a</think>{"reason":"Odd.<think> is in it"}`, `{"reason":"Odd.<think> is in it"}`, "a"},
		{"<think>a</think>Close it with </think> and go on.", "Close it with </think> and go on.", "a"},
	} {
		if answer, reasoning := SplitReasoning(c[0]); answer != c[1] || reasoning != c[2] {
			t.Errorf("%q gives the answer %q and the reasoning %q", c[0], answer, reasoning)
		}
	}
}

func TestATagThatIsTalkedAboutStaysInTheAnswer(t *testing.T) {
	for _, text := range []string{
		"Close the block with </think> and then answer.",
		"End it with </think>\nThen answer.",
		"用</think>结束思考。",
		"Close it (</think>) first.",
		"Close it with `</think>`.",
		"Match `...</think>...` here.",
		"The tag is **</think>** in Qwen.",
		`Take text.split("</think>")[-1].`,
		"Models write <think> and </think> tags.",
		"There are two tags. <think> opens the block, and </think> ends it.",
		"Wrap it in <think>...</think> tags.",
		"For example:\n```\n<think>\nHm.\n</think>\nHi\n```",
		`{"reason":"a stray.</think> tag","score":0}`,
		"<details><summary>Steps</summary>Open the lid.</details>",
		"Bergen<|end|>",
		"analysis of variance",
		" <th>Name</th> [1] ",
	} {
		if answer, reasoning := SplitReasoning(text); answer != text || reasoning != "" {
			t.Errorf("%q gives the answer %q and the reasoning %q", text, answer, reasoning)
		}
	}
}

func TestTextWithoutAWrapperIsNeverChanged(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	pieces := []string{"<", "[", "◁", "think", "<b>", "</details>", "<details>", "```", "\n", " ", ".", "}", "退", "\xff", `"`}
	for range 2000 {
		var text strings.Builder
		for range random.IntN(20) {
			text.WriteString(pieces[random.IntN(len(pieces))])
		}
		said := text.String()
		if answer, reasoning := SplitReasoning(said); answer != said || reasoning != "" {
			t.Fatalf("%q gives the answer %q and the reasoning %q", said, answer, reasoning)
		}
		if answer, reasoning := SplitReasoning("<think>Hm.</think>" + said); answer != strings.TrimSpace(said) || reasoning != "Hm." {
			t.Fatalf("%q after reasoning gives the answer %q and the reasoning %q", said, answer, reasoning)
		}
	}
}
