package text_test

import (
	"context"
	"encoding/json"
	"io"
	"strings"
	"testing"
	"time"

	"assay/eval/text"
)

// speaking returns a context in the language that a file describes.
func speaking(tag, file string) context.Context {
	return text.WithLanguage(context.Background(), text.NewLanguage(tag, func() io.Reader { return strings.NewReader(file) }))
}

func TestTheBrowsersBestLanguageIsChosen(t *testing.T) {
	for header, want := range map[string]string{
		"": "en", "*": "en", "nonsense;;q=": "en", "de": "en", "en-GB,zh;q=0.9": "en", "zh;q=0": "en",
		"zh": "zh", "zh-CN,zh;q=0.9,en;q=0.8": "zh", "zh-Hans-SG": "zh", "de,zh-TW;q=0.8,en;q=0.5": "zh", "en;q=0.1,zh": "zh",
	} {
		if got := text.Preferred(header).Tag; got != want {
			t.Errorf("%q gives %s, want %s", header, got, want)
		}
	}
}

func TestAnUnknownLanguageIsRefusedWithTheChoices(t *testing.T) {
	if found, err := text.FindLanguage("ZH_cn"); err != nil || found.Name != "简体中文" {
		t.Errorf("got %v and %v", found, err)
	}
	if _, err := text.FindLanguage("tlh"); err == nil || !strings.Contains(err.Error(), "en, ") {
		t.Errorf("got %v", err)
	}
}

func TestAFileIsReadOnlyWhenItsLanguageIsFirstSpoken(t *testing.T) {
	var file *strings.Reader
	german := text.NewLanguage("de", func() io.Reader {
		file = strings.NewReader(`{"name": "Deutsch", "messages": {` + strings.Repeat(" ", 10_000) + `"Yes": "Ja"}}`)
		return file
	})
	if german.Name != "Deutsch" || file.Len() < 9000 {
		t.Errorf("the name is %q, and %d bytes are unread", german.Name, file.Len())
	}
	if got := text.T(text.WithLanguage(t.Context(), german), "Yes"); got != "Ja" {
		t.Errorf("got %q", got)
	}
}

func TestStoredMessagesReadAsChinese(t *testing.T) {
	ctx := speaking("zh", `{"time": "2006年1月2日 15:04 UTC", "messages": {
		"Delete %s now": "立即删除 %s 吧", "%s beats %s, %d%% of the time": "%[2]s 不如 %[1]s ，占 %[3]d%%",
		"model": "模型", "Done.": "完成。", "%s %s": "%s %s", "Failed": "失败", "Failed@@rows": "未通过"}}`)
	for _, c := range []struct {
		message          text.Message
		english, chinese string
	}{
		{text.New("Delete %s now", "gpt"), "Delete gpt now", "立即删除 gpt 吧"},
		{text.New("Delete %s now", text.New("model")), "Delete model now", "立即删除模型吧"},
		{text.New("Delete %s now", "我的 模型"), "Delete 我的 模型 now", "立即删除我的 模型吧"},
		{text.New("%s beats %s, %d%% of the time", "v2", "旧版", 5), "v2 beats 旧版, 5% of the time", "旧版不如 v2，占 5%"},
		{text.Sentences(text.New("Done."), text.Verbatim("Fine."), text.Verbatim("Good.")), "Done. Fine. Good.", "完成。Fine. Good."},
		{text.New("Failed@@rows"), "Failed", "未通过"},
		{text.New("Passed@@rows"), "Passed", "Passed"},
		{text.New("model").Spelled("Model"), "Model", "模型"},
		{text.New("%s", text.Moment(time.Date(2024, 3, 5, 7, 0, 0, 0, time.UTC))), "5 Mar 2024, 07:00 UTC", "2024年3月5日 07:00 UTC"},
	} {
		if m := throughColumn(t, c.message); m.String() != c.english || m.In(ctx) != c.chinese {
			t.Errorf("got %q and %q, want %q and %q", m, m.In(ctx), c.english, c.chinese)
		}
	}
}

func TestUnwordedJSONCarriesMessagesAndLeavesTheOriginalEnglish(t *testing.T) {
	type inner struct{ Cause text.Public }
	type body struct {
		inner
		Lines  []text.Public
		ByName map[string]*inner
		Pair   [1]text.Public
		Empty  []int
		At     time.Time
	}
	said := text.Public{Message: text.New("%d rows", 2)}
	original := &body{inner{said}, []text.Public{said}, map[string]*inner{"a": {said}}, [1]text.Public{said}, []int{}, time.Now()}
	unworded, _ := json.Marshal(text.Unworded(original))
	public, _ := json.Marshal(original)
	if want := strings.ReplaceAll(string(public), `"2 rows"`, `["%d rows",2]`); string(unworded) != want || strings.Count(string(public), "2 rows") != 4 {
		t.Errorf("got %s beside %s", unworded, public)
	}
	var read body
	if err := json.Unmarshal(unworded, &read); err != nil || read.ByName["a"].Cause != said {
		t.Errorf("read %v, %v", read, err)
	}
}
