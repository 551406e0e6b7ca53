package call_test

import (
	"context"
	"errors"
	"io"
	"net/http"
	"os"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"assay/eval"
	"assay/eval/call"
	"assay/eval/call/calltest"
	"assay/eval/llm"
)

// fill takes all of a Memory's room, and returns the function that gives it back.
func fill(m *call.Memory) (release func()) {
	ctx, release := m.ForRow(context.Background())
	call.Take(ctx, call.LargeReplyRoom)
	return release
}

func TestAReplyThatWaitsForMemoryIsNotLateOrRepeated(t *testing.T) {
	text := strings.Repeat("a long answer ", 3*call.SmallReply/14)
	for _, stream := range []bool{false, true} {
		calltest.Run(t, func(b *calltest.Bubble) {
			dir := b.TempDir()
			m := call.NewMemory(dir)
			b.Limit(eval.Limits{TimeoutSeconds: 10})
			b.Always(response{Text: text, Chunks: 11, Delay: time.Second, ChunkDelay: 200 * time.Millisecond})
			time.AfterFunc(time.Hour, fill(m))
			ctx, release := m.ForRow(b.Context())
			start := time.Now()
			reply, err := b.Client().Chat(ctx, llm.Request{User: "Hello", Stream: stream})
			latency := map[bool]time.Duration{false: time.Second, true: 3 * time.Second}[stream]
			if err != nil || reply.Text != text || reply.Latency != latency || b.Calls.Load() != 1 || time.Since(start) != time.Hour {
				b.Errorf("stream %v: %d bytes with a latency of %v, after %v and %d calls: %v",
					stream, len(reply.Text), reply.Latency, time.Since(start), b.Calls.Load(), err)
			}
			if m.Used() != len(text) {
				b.Errorf("the row holds %d bytes for a text of %d", m.Used(), len(text))
			}
			release()
			if files, _ := os.ReadDir(dir); m.Used() != 0 || m.Rows() != 0 || len(files) != 0 {
				b.Errorf("left behind: %d bytes, %d shares, %v", m.Used(), m.Rows(), files)
			}
		})
	}
}

// serve answers every call with body, which is called with the request's context.
type serve func(ctx context.Context, body io.Writer)

func (s serve) RoundTrip(request *http.Request) (*http.Response, error) {
	body, writer := io.Pipe()
	context.AfterFunc(request.Context(), func() { writer.CloseWithError(request.Context().Err()) })
	go func() {
		s(request.Context(), writer)
		writer.Close()
	}()
	return &http.Response{StatusCode: http.StatusOK, Body: body}, nil
}

func TestALargeStreamThatIsLeftOpenOrOverflowsItsFileEndsWhole(t *testing.T) {
	text := strings.Repeat("a", 2*call.SmallReply)
	for name, padding := range map[string]int{"left open": 0, "overflowing": call.MaxSpoolBytes>>20 + 2} {
		calltest.Run(t, func(b *calltest.Bubble) {
			b.Pool.Endpoints = call.NewPoolWith(serve(func(ctx context.Context, body io.Writer) {
				b.Calls.Add(1)
				_, _ = io.WriteString(body, `data: {"choices":[{"delta":{"content":"`+text+`"}}]}`+"\n\n")
				for range padding {
					_, _ = io.WriteString(body, ":"+strings.Repeat(" ", 1<<20)+"\n\n")
				}
				_, _ = io.WriteString(body, `data: {"choices":[{"finish_reason":"stop"}]}`+"\n\ndata: [DONE]\n\n")
				<-ctx.Done()
			}))
			m := call.NewMemory(b.TempDir())
			for _, wait := range []time.Duration{0, time.Hour} {
				time.AfterFunc(wait, fill(m))
				ctx, release := m.ForRow(b.Context())
				start := time.Now()
				reply, err := b.Client().Chat(ctx, llm.Request{User: "Hello", Stream: true})
				if release(); err != nil || reply.Text != text || reply.Latency != 0 || time.Since(start) > wait+2*call.QuietAfter {
					b.Errorf("%s: %d bytes, latency %v, after %v: %v", name, len(reply.Text), reply.Latency, time.Since(start), err)
				}
			}
			if b.Calls.Load() != 2 {
				b.Errorf("%s: %d calls", name, b.Calls.Load())
			}
		})
	}
}

func TestAReplyStopsWaitingForMemoryWhenItsCallIsCut(t *testing.T) {
	calltest.Run(t, func(b *calltest.Bubble) {
		m := call.NewMemory(b.TempDir())
		defer fill(m)()
		b.Always(response{Text: strings.Repeat("a", 2*call.SmallReply)})
		ctx, cancel := context.WithTimeout(b.Context(), time.Minute)
		defer cancel()
		ctx, release := m.ForRow(ctx)
		defer release()
		if _, err := b.Client().Chat(ctx, calltest.Hello(0)); !errors.Is(err, context.DeadlineExceeded) {
			b.Errorf("got %v", err)
		}
	})
}

// Each row has two variants on two models, and each model is also the judge, with a large reply of its own.
// synctest fails the test if they deadlock.
func TestRowsThatHoldMemoryAndNeedSlotsDoNotDeadlock(t *testing.T) {
	const rows, size = 12, 2 * call.SmallReply
	calltest.Run(t, func(b *calltest.Bubble) {
		m := call.NewMemory(b.TempDir())
		m.SetUsed(call.LargeReplyRoom - 3*size) // as if the room were small
		b.Limit(eval.Limits{Concurrency: 2})
		b.Always(response{Text: strings.Repeat("a", size), Delay: time.Second})
		clients := []*llm.Client{b.Client()}
		b.Model.Name = "other"
		clients = append(clients, b.Client())
		var all sync.WaitGroup
		for row := range rows {
			all.Go(func() {
				ctx, release := m.ForRow(b.Context())
				defer release()
				var variants sync.WaitGroup
				for variant := range clients {
					variants.Go(func() {
						time.Sleep(time.Duration(row*variant%5) * time.Second)
						for _, client := range []*llm.Client{clients[variant], clients[0]} {
							if _, err := client.Chat(ctx, calltest.Hello(0)); err != nil {
								b.Error(err)
							}
						}
					})
				}
				variants.Wait()
			})
		}
		all.Wait()
		synctest.Wait()
		if b.Calls.Load() != 4*rows || m.Used() != call.LargeReplyRoom-3*size {
			b.Errorf("%d calls, and %d bytes still held", b.Calls.Load(), m.Used())
		}
	})
}

// The first row has had a large reply that failed, and needs the only slot for its retry. The second holds that slot,
// and all the room, and needs more.
func TestARowThatGaveBackItsRoomHoldsUpNobody(t *testing.T) {
	calltest.Run(t, func(b *calltest.Bubble) {
		m := call.NewMemory(b.TempDir())
		b.Limit(eval.Limits{Concurrency: 1})
		b.Always(response{Text: strings.Repeat("a", 2*call.SmallReply)})
		ctx, cancel := context.WithTimeout(b.Context(), time.Hour)
		defer cancel()
		first, releaseFirst := m.ForRow(ctx)
		defer releaseFirst()
		second, releaseSecond := m.ForRow(ctx)
		call.Take(first, call.SmallReply)
		call.GiveBack(first, call.SmallReply)
		call.Take(second, call.LargeReplyRoom)
		var rows sync.WaitGroup
		defer rows.Wait()
		rows.Go(func() {
			defer releaseSecond()
			if _, err := b.Client().Chat(second, calltest.Hello(0)); err != nil {
				b.Errorf("the second row: %v", err)
			}
		})
		synctest.Wait()
		if _, err := b.Client().Chat(first, calltest.Hello(0)); err != nil {
			b.Errorf("the first row: %v", err)
		}
	})
}

func TestRepliesThatAKilledProcessLeftAreRemoved(t *testing.T) {
	dir := t.TempDir()
	for _, name := range []string{"reply-*", "reply-*.csv"} {
		file, err := os.CreateTemp(dir, name)
		if err != nil || file.Close() != nil {
			t.Fatal("cannot create", name, err)
		}
	}
	call.NewMemory(dir)
	if files, _ := os.ReadDir(dir); len(files) != 1 || !strings.HasSuffix(files[0].Name(), ".csv") {
		t.Errorf("left %v, want only the user's file", files)
	}
}
