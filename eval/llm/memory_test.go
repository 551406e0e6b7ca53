package llm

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
)

// fill takes all of a Memory's room, and returns the function that gives it back.
func fill(m *Memory) (release func()) {
	ctx, release := m.ForRow(context.Background())
	shareOf(ctx).take(largeReplyRoom)
	return release
}

func TestAReplyThatWaitsForMemoryIsNotLateOrRepeated(t *testing.T) {
	text := strings.Repeat("a long answer ", 3*smallReply/14)
	for _, stream := range []bool{false, true} {
		inBubble(t, func(b *bubble) {
			dir := b.TempDir()
			m := NewMemory(dir)
			b.limit(eval.Limits{TimeoutSeconds: 10})
			b.always(response{Text: text, Chunks: 11, Delay: time.Second, ChunkDelay: 200 * time.Millisecond})
			time.AfterFunc(time.Hour, fill(m))
			ctx, release := m.ForRow(b.Context())
			start := time.Now()
			reply, err := b.client().Chat(ctx, Request{User: "Hello", Stream: stream})
			latency := map[bool]time.Duration{false: time.Second, true: 3 * time.Second}[stream]
			if err != nil || reply.Text != text || reply.Latency != latency || b.calls.Load() != 1 || time.Since(start) != time.Hour {
				b.Errorf("stream %v: %d bytes with a latency of %v, after %v and %d calls: %v",
					stream, len(reply.Text), reply.Latency, time.Since(start), b.calls.Load(), err)
			}
			if m.used != len(text) {
				b.Errorf("the row holds %d bytes for a text of %d", m.used, len(text))
			}
			release()
			if files, _ := os.ReadDir(dir); m.used != 0 || len(m.shares) != 0 || len(files) != 0 {
				b.Errorf("left behind: %d bytes, %d shares, %v", m.used, len(m.shares), files)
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
	text := strings.Repeat("a", 2*smallReply)
	for name, padding := range map[string]int{"left open": 0, "overflowing": maxSpoolBytes>>20 + 2} {
		inBubble(t, func(b *bubble) {
			b.pool.http.Transport = serve(func(ctx context.Context, body io.Writer) {
				b.calls.Add(1)
				_, _ = io.WriteString(body, `data: {"choices":[{"delta":{"content":"`+text+`"}}]}`+"\n\n")
				for range padding {
					_, _ = io.WriteString(body, ":"+strings.Repeat(" ", 1<<20)+"\n\n")
				}
				_, _ = io.WriteString(body, `data: {"choices":[{"finish_reason":"stop"}]}`+"\n\ndata: [DONE]\n\n")
				<-ctx.Done()
			})
			m := NewMemory(b.TempDir())
			for _, wait := range []time.Duration{0, time.Hour} {
				time.AfterFunc(wait, fill(m))
				ctx, release := m.ForRow(b.Context())
				start := time.Now()
				reply, err := b.client().Chat(ctx, Request{User: "Hello", Stream: true})
				if release(); err != nil || reply.Text != text || reply.Latency != 0 || time.Since(start) > wait+2*quietAfter {
					b.Errorf("%s: %d bytes, latency %v, after %v: %v", name, len(reply.Text), reply.Latency, time.Since(start), err)
				}
			}
			if b.calls.Load() != 2 {
				b.Errorf("%s: %d calls", name, b.calls.Load())
			}
		})
	}
}

func TestAReplyStopsWaitingForMemoryWhenItsCallIsCut(t *testing.T) {
	inBubble(t, func(b *bubble) {
		m := NewMemory(b.TempDir())
		defer fill(m)()
		b.always(response{Text: strings.Repeat("a", 2*smallReply)})
		ctx, cancel := context.WithTimeout(b.Context(), time.Minute)
		defer cancel()
		ctx, release := m.ForRow(ctx)
		defer release()
		if _, err := b.client().Chat(ctx, hello(0)); !errors.Is(err, context.DeadlineExceeded) {
			b.Errorf("got %v", err)
		}
	})
}

// Each row has two variants on two models, and each model is also the judge, with a large reply of its own.
// synctest fails the test if they deadlock.
func TestRowsThatHoldMemoryAndNeedSlotsDoNotDeadlock(t *testing.T) {
	const rows, size = 12, 2 * smallReply
	inBubble(t, func(b *bubble) {
		m := NewMemory(b.TempDir())
		m.used = largeReplyRoom - 3*size // as if the room were small
		b.limit(eval.Limits{Concurrency: 2})
		b.always(response{Text: strings.Repeat("a", size), Delay: time.Second})
		clients := []*Client{b.client()}
		b.model.Name = "other"
		clients = append(clients, b.client())
		var all sync.WaitGroup
		for row := range rows {
			all.Go(func() {
				ctx, release := m.ForRow(b.Context())
				defer release()
				var variants sync.WaitGroup
				for variant := range clients {
					variants.Go(func() {
						time.Sleep(time.Duration(row*variant%5) * time.Second)
						for _, client := range []*Client{clients[variant], clients[0]} {
							if _, err := client.Chat(ctx, hello(0)); err != nil {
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
		if b.calls.Load() != 4*rows || m.used != largeReplyRoom-3*size {
			b.Errorf("%d calls, and %d bytes still held", b.calls.Load(), m.used)
		}
	})
}

// The first row has had a large reply that failed, and needs the only slot for its retry. The second holds that slot,
// and all the room, and needs more.
func TestARowThatGaveBackItsRoomHoldsUpNobody(t *testing.T) {
	inBubble(t, func(b *bubble) {
		m := NewMemory(b.TempDir())
		b.limit(eval.Limits{Concurrency: 1})
		b.always(response{Text: strings.Repeat("a", 2*smallReply)})
		ctx, cancel := context.WithTimeout(b.Context(), time.Hour)
		defer cancel()
		first, releaseFirst := m.ForRow(ctx)
		defer releaseFirst()
		second, releaseSecond := m.ForRow(ctx)
		shareOf(first).take(smallReply)
		shareOf(first).giveBack(smallReply)
		shareOf(second).take(largeReplyRoom)
		var rows sync.WaitGroup
		defer rows.Wait()
		rows.Go(func() {
			defer releaseSecond()
			if _, err := b.client().Chat(second, hello(0)); err != nil {
				b.Errorf("the second row: %v", err)
			}
		})
		synctest.Wait()
		if _, err := b.client().Chat(first, hello(0)); err != nil {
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
	NewMemory(dir)
	if files, _ := os.ReadDir(dir); len(files) != 1 || !strings.HasSuffix(files[0].Name(), ".csv") {
		t.Errorf("left %v, want only the user's file", files)
	}
}
