//go:build unix

package main

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/tidwall/gjson"
)

func TestAKilledTaskNeverSendsAServiceATurnTwice(t *testing.T) {
	t.Parallel()
	const conversations, turns, kills = 40, 4, 8
	var mu sync.Mutex
	sessions, fuse, blown := map[string][]string{}, 0, make(chan struct{}, 1)
	service := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		id, query := r.FormValue("id"), r.FormValue("q")
		mu.Lock()
		if slices.Contains(sessions[id], query) {
			t.Errorf("the conversation %s got %s twice", id, query)
		}
		sessions[id] = append(sessions[id], query)
		answer := id + " " + strings.Join(sessions[id], " ")
		fuse--
		left := fuse
		mu.Unlock()
		if left == 0 {
			blown <- struct{}{}
		}
		if left <= 0 {
			<-r.Context().Done() // the turn has been taken in, and the process dies without its answer
			return
		}
		fmt.Fprint(w, answer)
	}))
	defer service.Close()
	setFuse := func(calls int) {
		mu.Lock()
		defer mu.Unlock()
		fuse = calls
	}
	f, set := newFolder(t), "conversation,query\n"
	for i := range conversations * turns {
		set += fmt.Sprintf("%d,c%[1]dt%d\n", i/turns, i%turns)
	}
	f.write("chats.csv", set)
	f.write("task.yaml", fmt.Sprintf("name: chats\nsets: [chats.csv]\napp: {url: '%s/?q={{query}}&id={{conversation_id}}', concurrency: 2}\n"+
		"scorers: [{name: heard, kind: rule, rules: [{op: contains, value: '{{query}}'}]}]", service.URL))
	random := rand.New(rand.NewPCG(19, 1))
	for kill := range kills {
		setFuse(6 + random.IntN(14))
		cmd := f.command(f.runArgs(nil)...)
		if err := cmd.Start(); err != nil {
			t.Fatal(err)
		}
		<-blown
		if err := cmd.Process.Kill(); err != nil || cmd.Wait() == nil {
			t.Fatalf("process %d outran its kill: %v", kill, err)
		}
	}
	setFuse(1_000_000)
	f.run(0, "--out", f.path("r.jsonl"))

	lines, before := bytes.Split(bytes.TrimSpace(must(os.ReadFile(f.path("r.jsonl")))), []byte("\n")), ""
	for i, line := range lines {
		output := gjson.GetBytes(line, "output").Str
		if i%turns == 0 {
			before, _, _ = strings.Cut(output, " ")
		}
		if want := fmt.Sprintf("%s c%dt%d", before, i/turns, i%turns); output != want {
			t.Errorf("row %d has %q, want %q", i, output, want)
		}
		before = output
	}
	// A run has four conversations under way, and only those begin again.
	if again := len(sessions) - conversations; len(lines) != conversations*turns || again < kills || again > 4*kills {
		t.Errorf("there are %d lines, and %d conversations began again", len(lines), again)
	}
}
