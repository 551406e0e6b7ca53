package main

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"time"

	"assay/eval"
	"assay/eval/llm"
	"assay/jobs/writing"
	"assay/web/api"
)

func baseNamed(bases []eval.KnowledgeBase, name string) (eval.KnowledgeBase, bool) {
	i := slices.IndexFunc(bases, func(base eval.KnowledgeBase) bool { return base.Name == name })
	if i < 0 {
		return eval.KnowledgeBase{}, false
	}
	return bases[i], true
}

// localWriting writes in this process, from a folder or from a knowledge base of the data directory.
type localWriting struct {
	*local
	prepared eval.Writing
}

func (l *localWriting) prepareWriting(c *questionsCommand, p *process, request eval.WritingRequest) (cost writing.Cost, err error) {
	own, err := c.ownModel()
	if err != nil {
		return cost, err
	}
	base, version, err := l.documents(p.ctx, c.Documents)
	if err != nil {
		return cost, err
	}
	if l.prepared, err = writing.Prepare(p.ctx, l.workspace, base, request, own); err != nil {
		return cost, err
	}
	l.prepared.Version = version
	return writing.Estimate(l.prepared, base), nil
}

// ownModel returns the model that --models defines, or nil without that flag.
func (c *questionsCommand) ownModel() (*eval.Model, error) {
	if c.Models == "" {
		return nil, nil
	}
	file, err := readTaskFile(c.Models)
	if err != nil {
		return nil, err
	}
	for name, model := range file.Spec.Models {
		if name != c.Model && (c.Model != "" || len(file.Spec.Models) > 1) {
			continue
		}
		var problems eval.Problems
		problems.Nest("models."+name, llm.CheckModel(model))
		if model.APIKeyEnv != "" && eval.Blank(os.Getenv(model.APIKeyEnv)) {
			problems.Add("models."+name+".api_key_env", "The environment variable that it names is not set.")
		}
		model.Name = name
		return &model, file.locate(problems.Err())
	}
	return nil, eval.Invalid("--model", "Name one of the models that %s defines.", c.Models)
}

// documents finds a knowledge base by its name, or else pins the documents at a path and describes them as one.
func (l *localWriting) documents(ctx context.Context, name string) (base eval.KnowledgeBase, version int64, err error) {
	if _, missing := os.Stat(name); missing != nil {
		bases, err := l.workspace.KnowledgeBases(ctx)
		base, found := baseNamed(bases, name)
		if err == nil && !found {
			err = eval.Invalid("", "There is no folder, file or knowledge base named “%s”.", name)
		}
		return base, 0, err
	}
	if version, err = l.pinPath(ctx, name); err != nil {
		return base, 0, err
	}
	index, err := l.workspace.Index(ctx, version)
	if err != nil {
		return base, 0, err
	}
	base.Name = filepath.Base(name)
	err = index.EachExtent(ctx, func(_ string, size int) { base.Passages, base.Size = base.Passages+1, base.Size+int64(size) })
	return base, version, err
}

func (l *localWriting) write(ctx context.Context, progress func(eval.Writing)) (api.Writing, error) {
	lasting := context.WithoutCancel(ctx)
	id, err := l.scheduler.StartWriting(lasting, l.workspace, l.prepared)
	if err != nil {
		return api.Writing{}, err
	}
	ended := make(chan error, 1)
	go func() { ended <- l.scheduler.RunWriting(ctx, id) }()
	for {
		select {
		case err := <-ended:
			// A writing that was interrupted would otherwise go on, unasked, in the next server.
			if err := cmp.Or(err, l.scheduler.StopWriting(lasting, l.workspace, id)); err != nil {
				return api.Writing{}, err
			}
			return api.ReadWriting(lasting, l.workspace, id)
		case <-time.After(pollSeconds * time.Second):
			if now, err := l.workspace.Writing(lasting, id); err == nil {
				progress(now)
			}
		}
	}
}

// remoteWriting has a server write, from one of its knowledge bases.
type remoteWriting struct {
	*remote
	baseID  int64
	request eval.WritingRequest
}

func (r *remoteWriting) prepareWriting(c *questionsCommand, p *process, request eval.WritingRequest) (writing.Cost, error) {
	bases, err := r.client.KnowledgeBases(p.ctx)
	if err != nil {
		return writing.Cost{}, err
	}
	base, found := baseNamed(bases, c.Documents)
	if !found {
		return writing.Cost{}, eval.Invalid("", "The server has no knowledge base named “%s”. Add the documents there first.", c.Documents)
	}
	r.baseID, r.request = base.ID, request
	return r.client.PriceWriting(p.ctx, base.ID, request)
}

func (r *remoteWriting) write(ctx context.Context, progress func(eval.Writing)) (api.Writing, error) {
	// A start that was cut off could leave a writing running that nobody knows of.
	lasting := context.WithoutCancel(ctx)
	now, err := r.client.StartWriting(lasting, r.baseID, r.request)
	id := now.ID
	for pause := 50 * time.Millisecond; err == nil && now.Status == eval.Running; pause = min(2*pause, pollSeconds*time.Second) {
		progress(now.Writing)
		select {
		case <-ctx.Done():
		case <-time.After(pause):
			err = r.patiently(ctx, func() (err error) {
				polling, cancel := context.WithTimeout(ctx, stateLimit)
				defer cancel()
				now, err = r.client.Writing(polling, id)
				return err
			})
		}
		if ctx.Err() != nil {
			stopping, cancel := context.WithTimeout(lasting, stateLimit)
			defer cancel()
			return r.client.StopWriting(stopping, id)
		}
	}
	return now, err
}
