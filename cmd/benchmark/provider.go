//go:build linux

package main

import (
	"bufio"
	"fmt"
	"net"
	"net/http"
	"strconv"
	"strings"
	"time"

	"assay/eval/llm/llmtest"
)

const answerLength = 600

// serveProvider answers under /DELAY/CHUNKS/v1. An answer repeats its question, and so holds the row's reference.
// A judge's reply has the keys of both Assay's format and promptfoo's.
func serveProvider() error {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	fmt.Printf("http://%s\n", listener.Addr())
	padding := strings.Repeat(" Refunds reach the original payment method within five working days.", 10)
	return http.Serve(listener, llmtest.Handler(func(call llmtest.Call) llmtest.Response {
		segments := strings.Split(call.Path, "/")
		response := llmtest.Response{Text: `{"reason": "The answer agrees with the reference.", "pass": true, "score": 1}`}
		response.Delay, _ = time.ParseDuration(segments[1])
		if call.Model != "judge" {
			response.Text = (call.User + padding)[:answerLength]
			response.Chunks, _ = strconv.Atoi(segments[2])
			response.ChunkDelay = time.Nanosecond // so that each chunk is sent by itself
		}
		return response
	}))
}

func (b *bench) startProvider() (stop func(), err error) {
	cmd := self("-provider")
	out, err := cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	address, err := bufio.NewReader(out).ReadString('\n')
	b.provider = strings.TrimSpace(address)
	return func() {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
	}, err
}
