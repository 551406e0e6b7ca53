package choices

import (
	"strings"
	"testing"
)

func TestChosen(t *testing.T) {
	for want, texts := range map[string][]string{
		"B": {
			"B", "b", " (b) ", "**B**", "B.", "Ｂ", "B. Paris", "B) Paris, not option A", "(B) E = mc²", "B\n\nOption A fails.",
			"The answer is (B).", "the correct answer is B. SnF4, PH3", "**Answer:** b", `{"answer": "B"}`, "<answer>B</answer>",
			`so \boxed{\text{B}}`, "The answer is option B because A is too big.", "The best choice is **B**.", "I'd go with B.",
			"The answer is A. Wait, no: the answer is B.", "The answer is A? No, (B) is the correct answer.",
			"The answer is not (D).\nAnswer: The answer is (B).", "The answer is B, A is wrong.", "The answer is (B) A cat",
			"The answer is B, I think.", "Answer: A cat cannot, so I choose B", "Only option B fits.",
			"A fails, and C is too small.\n\nB", "C is too small, so B.", "Answer B", "B is correct.", "Option A is wrong; option B fits.",
			"It is 12 N, which matches **(B)**.", "Option B is correct. Option A is a common mistake.", "因此，本题选B。", "所以B选项正确。",
			"A. Rome – incorrect\nB. Paris – correct", "Answer:\nA) Rome ❌\nB) Paris ✅", "❌ A. Rome\n✅ B. Paris", "A错误，B正确，C不正确。",
			"The answer is B. If the mass were doubled, the answer would be C.", "If I must guess, the answer would be B today.",
			"The answer is:\n\n> ✅ **B** as shown", "Answer:\nB. Paris\nA. Rome is wrong",
			"The answer to this question is B. It fits.", "The correct answer is clearly B, since it fits.", "选B。", "符合条件的选项为B。",
			"Answer:\nA. Too slow.\nB. This fits.\nSo B.",
			"The answer is B.\n\nIncorrect options:\nA. Rome\nC. Madrid", "Answer: B\n\nWhy not the other answers:\nA. Rome", "答案：B\n错误答案：A",
			strings.Repeat("Answer:\nA. No\nB. No\n", 5000) + "So B.",
			"A. No\nB. Yes\n\nB", "It must be (B), Paris.",
			"A. No\nB. Yes\nC. No\nFinal answer:\n\nB", "A选项错误。\n【答案】: B <eoa>", "答案是B，A错误。", "故选：B。", "正确答案应该是B选项",
		},
		"A":   {"A", "A. Paris", "The answer is A because of C.", "Answer: A\nB is wrong."},
		"I":   {"The answer is (I).", "Answer: I"},
		"AC":  {"Both A and C are correct.", "The correct answers are:\n- **A. Rome**\n- **C. Madrid**", `\boxed{A}, \boxed{C}`, "A正确，B错误，C正确。"},
		"ACD": {"ACD", "D, A, C", "A C D", `["A", "C", "D"]`, "The answers are (A), (C) and (D).", "正确答案是A、C、D。", "【答案】 ACD <eoa>"},
		"": {
			"", "Paris", "A cat is a mammal.", "I cannot answer.", "I'm not sure.", "The answer is a cat.", "The answer is DNA.",
			"The answer is A or B.", `\boxed{A} or \boxed{B}`, "The answer is none of the above.", "The answer is (", "Vitamin C helps.", "e.g. this",
			"Option B is wrong.", "A. No\nB. Maybe\nC. Perhaps", "Option A is too big, and option C too small.",
		},
	} {
		for _, text := range texts {
			if got := Chosen(text); got != want {
				t.Errorf("%q chooses %q, want %q", text, got, want)
			}
		}
	}
}
