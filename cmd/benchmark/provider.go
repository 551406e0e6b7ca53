//go:build linux

package main

import (
	"bufio"
	"fmt"
	"net"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/cespare/xxhash/v2"

	"assay/eval/llm/llmtest"
)

const answerLength = 600

const admittedPerSecond = 100

// windowLimit admits a number of calls in each whole second of the clock.
type windowLimit struct {
	mu            sync.Mutex
	second, calls int64
}

func (w *windowLimit) admit() bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	if now := time.Now().Unix(); now != w.second {
		w.second, w.calls = now, 0
	}
	w.calls++
	return w.calls <= admittedPerSecond
}

// serveProvider answers under /DELAY/CHUNKS/v1. The model bot repeats its question, and so holds the row's reference.
// The model limited does the same, under a windowLimit.
// The model writer makes up a different answer to each prompt, and fails on one in a thousand by giving none.
// The model asker writes questions on llmtest.Lockers.
// A judge's reply has the keys of both Assay's format and promptfoo's. The judge has a second name so that a server
// can save it with two delays.
func serveProvider() error {
	listener := must(net.Listen("tcp", "127.0.0.1:0"))
	fmt.Printf("http://%s\n", listener.Addr())
	padding := strings.Repeat(" Refunds reach the original payment method within five working days.", 10)
	var limit windowLimit
	return http.Serve(listener, llmtest.Handler(func(call llmtest.Call) (response llmtest.Response) {
		segments := strings.Split(call.Path, "/")
		response.Delay, _ = time.ParseDuration(segments[1])
		switch call.Model {
		case "judge", "quick-judge":
			response.Text = `{"reason": "The answer agrees with the reference.", "pass": true, "score": 1}`
		case "limited":
			if !limit.admit() {
				return llmtest.Response{Status: http.StatusTooManyRequests, Text: "Rate limit reached.", Header: http.Header{"Retry-After": {"1"}}}
			}
			fallthrough
		case "bot":
			response.Text = (call.User + padding)[:answerLength]
			response.Chunks, _ = strconv.Atoi(segments[2])
			response.ChunkDelay = time.Nanosecond // so that each chunk is sent by itself
		case "asker":
			response.Text = llmtest.WriteQuestion(call).Text
		case "writer":
			row, _ := strconv.Atoi(call.User[strings.LastIndex(call.User, "#")+1:])
			if seed := xxhash.Sum64String(call.System + call.User); seed%1000 != 0 {
				response.Text = answer(seed, row)
			}
		}
		return response
	}))
}

func (b *bench) startProvider() (stop func()) {
	cmd := self("-provider")
	out := must(cmd.StdoutPipe())
	check(cmd.Start())
	b.provider = strings.TrimSpace(must(bufio.NewReader(out).ReadString('\n')))
	return func() {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
	}
}
