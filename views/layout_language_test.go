package views

import (
	"io"
	"strings"
	"testing"
	"time"

	"github.com/a-h/templ"

	"assay/eval"
	"assay/eval/text"
	"assay/store"
	"assay/views/kit"
)

func TestSharedPartsSpeakTheReadersLanguage(t *testing.T) {
	t.Parallel()
	const file = `{"time": "2006年1月2日 15:04 UTC", "messages": {
		"Uploading %s": "正在上传%s", "Image:": "图片：", "%d–%d of %d": "共%[3]d项，第%[1]d–%[2]d项",
		"%s has invited you as an %s.": "%s邀请你担任%s。", "analyst": "分析员", "Too short for %s.": "对%s来说太短。"}}`
	ctx := text.WithLanguage(t.Context(), text.NewLanguage("zh", func() io.Reader { return strings.NewReader(file) }))
	problems := eval.ProblemsIn(eval.Invalid("name", "Too short for %s.", store.Analyst))
	invitation := store.Invitation{Issuer: "<b>"}
	invitation.Role = store.Analyst
	for want, part := range map[string]templ.Component{
		`"uploading":"正在上传{file}"`: PlainLayout(""),
		"图片： cat":                  kit.Markdown("![cat](https://example.com/cat.png)"),
		"共1,200项，第1–50项":           kit.Pager(kit.Paging{Page: 1, Size: 50, Total: 1200}),
		"&lt;b&gt;</bdi>邀请你担任分析员。": invitedBy(invitation),
		"2024年3月5日 00:00 UTC":      kit.Time(time.Date(2024, 3, 5, 0, 0, 0, 0, time.UTC)),
		"对分析员来说太短。":                kit.Input(kit.Field{Name: "name", Problems: problems}),
	} {
		var page strings.Builder
		if err := part.Render(ctx, &page); err != nil || !strings.Contains(page.String(), want) {
			t.Errorf("no %q in %s (error: %v)", want, &page, err)
		}
	}
}
