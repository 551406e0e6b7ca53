package llm

import (
	"maps"
	"sync"
	"sync/atomic"
)

// sharedProfile holds a server's profile for all its clients.
type sharedProfile struct {
	mu     sync.Mutex
	latest atomic.Pointer[profile]

	// streamFinished says that some stream has had a finish reason. unfinishedStreams counts those that had none.
	streamFinished    atomic.Bool
	unfinishedStreams atomic.Int64
}

func (s *sharedProfile) current() *profile {
	if p := s.latest.Load(); p != nil {
		return p
	}
	return &profile{}
}

// update lets edit work on a copy of the profile, which then replaces it.
func (s *sharedProfile) update(edit change) {
	s.mu.Lock()
	defer s.mu.Unlock()
	p := *s.current()
	edit(&p)
	s.latest.Store(&p)
}

// streamEndedUnfinished gives up streaming on a server that never sends a finish reason, without which a whole
// reply cannot be told from a cut one.
func (s *sharedProfile) streamEndedUnfinished() {
	if s.unfinishedStreams.Add(1) >= enoughCalls && !s.streamFinished.Load() {
		s.update(func(p *profile) { p.cannotStream = p.cannotStream || !p.mustStream })
	}
}

// confirm shares a call's adjustments once its request, which asked for JSON in format, has been answered.
func (s *sharedProfile) confirm(adjusted *adjustments, format jsonFormat, sent Request) {
	optional := optionalIn(sent.Params) != ""
	// A format that was never offered, or that only the model failed at, says nothing about the server.
	formatCounts := sent.Schema != nil && !adjusted.generationFailed &&
		(format < formatNone || max(adjusted.format, adjusted.guessedFormat) > 0)
	if p := s.current(); len(adjusted.named)+len(adjusted.guessed) == 0 && (p.streamAccepted || !sent.Stream) &&
		(p.optionalAccepted || !optional) && (!formatCounts || p.formats[sent.Schema.Name] == formatUse{format, true, 0}) {
		return
	}
	s.update(func(p *profile) {
		adjusted.apply(p)
		p.streamAccepted, p.optionalAccepted = p.streamAccepted || sent.Stream, p.optionalAccepted || optional
		if formatCounts {
			formats := map[string]formatUse{}
			maps.Copy(formats, p.formats)
			formats[sent.Schema.Name] = formats[sent.Schema.Name].answered(format)
			p.formats = formats
		}
	})
}
