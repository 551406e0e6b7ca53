package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"assay/eval"
	"assay/eval/plan"
	"assay/eval/sheet"
	"assay/eval/text"
	"assay/jobs/writing"
	"assay/web/api"
)

type questionsCommand struct {
	Documents string   `arg:"" help:"A folder, a file, or the name of a knowledge base."`
	Server    string   `placeholder:"URL" help:"Write on this server, from its knowledge base, with the API token in $ASSAY_TOKEN."`
	Models    string   `placeholder:"FILE" env:"-" help:"Take the model from this task file, and not from the saved ones."`
	Model     string   `placeholder:"NAME" env:"-" help:"The model that writes. Not needed if there is only one."`
	Count     int      `default:"30" env:"-" help:"How many questions to write."`
	Language  string   `env:"-" help:"Their language, such as Chinese. The default is that of the documents."`
	Asker     string   `env:"-" help:"Who is asking, such as 'a new customer'."`
	Example   []string `sep:"none" env:"-" placeholder:"QUESTION" help:"A real question whose style to follow. Repeatable."`
	Name      string   `env:"-" help:"The name of the set."`
	CapCost   float64  `help:"Stop once this much has been spent."`
	CapTokens int64    `help:"Stop once this many tokens have been used."`
	Estimate  bool     `env:"-" help:"Only say what it would cost."`
	Out       []string `sep:"none" env:"-" placeholder:"FILE" help:"Write the set to a .xlsx or .jsonl file. Repeatable."`
}

// Help is the longer text of assay questions --help.
func (questionsCommand) Help() string {
	return `Run again after a stop, it writes only the questions that are missing.

Exit status: 0 all written; 2 bad input, and nothing was written; 3 stopped, or too few passed the checks.

Examples:

    assay questions docs --models task.yaml --estimate
    assay questions docs --models task.yaml --count 50 --out questions.xlsx
    assay questions "Help pages" --server https://assay.example.com`
}

// writingPlace is where assay questions works: a data directory, or a server.
type writingPlace interface {
	// prepareWriting checks the request that write then carries out, and prices it.
	prepareWriting(c *questionsCommand, p *process, request eval.WritingRequest) (writing.Cost, error)
	// write returns the writing once it has ended, or has been stopped because ctx has. It reports progress on the way.
	write(ctx context.Context, progress func(eval.Writing)) (api.Writing, error)
	close()
}

// Run says the cost before the first call is made.
func (c *questionsCommand) Run(p *process) error {
	for _, path := range c.Out {
		if format, _ := eval.ParseFormat(filepath.Ext(path)); format != eval.XLSX && format != eval.JSONL {
			return eval.Invalid("--out", "The name %s must end in .xlsx or .jsonl.", path)
		}
	}
	if err := checkOutputs(c.Out, &taskFile{File: &plan.File{}}); err != nil {
		return err
	}
	at, err := c.place(p)
	if err != nil {
		return err
	}
	defer at.close()
	cost, err := at.prepareWriting(c, p, eval.WritingRequest{
		Name: c.Name, Model: c.Model, Count: c.Count, Language: c.Language, Asker: c.Asker, Examples: c.Example,
		Cap: eval.Cap{Cost: c.CapCost, Tokens: c.CapTokens},
	})
	if err != nil {
		return nothingRun(err)
	}
	if fmt.Fprintln(p.stdout, cost.Words().In(p.ctx)); c.Estimate {
		return nil
	}
	shown := 0
	done, err := at.write(p.ctx, func(now eval.Writing) {
		if now.Written != shown {
			shown = now.Written
			p.tell(text.New("Questions written: %d of %d.", now.Written, now.Count))
		}
	})
	if err != nil {
		return err
	}
	return c.finish(p, done)
}

func (c *questionsCommand) place(p *process) (writingPlace, error) {
	if c.Server == "" {
		at, err := openLocal(p)
		return &localWriting{local: at}, err
	}
	if c.Models != "" {
		return nil, eval.Invalid("--models", "A server uses its own models. Leave this out, and name one with --model.")
	}
	at, err := openRemote(p, c.Server)
	return &remoteWriting{remote: at}, err
}

func (c *questionsCommand) finish(p *process, done api.Writing) error {
	fmt.Fprintln(p.stdout, text.Sentences(
		text.New("Questions written: %d of %d.", done.Written, done.Count), text.New("Failed a check: %d.", done.Rejected),
		text.New("Calls: %d. Tokens: %s. Cost: %s.", text.Count(done.Usage.Calls), done.Usage.TokensText(), done.Usage.CostText()),
	).In(p.ctx))
	if done.Written > 0 {
		fmt.Fprintln(p.stdout, eval.ModelWrittenNote.In(p.ctx))
		if err := writeOutputs(c.Out, func(file *os.File, format eval.Format) error { return writeQuestions(file, format, done) }); err != nil {
			return err
		}
	}
	switch {
	case done.Status != eval.Succeeded:
		return text.Sentences(done.Cause.Message, text.New("Run the command again to write the rest.")).Err()
	case done.Written < done.Count:
		return text.Errorf("Too many questions failed the checks to reach that number. Add documents, or try another model.")
	}
	return nil
}

func writeQuestions(file *os.File, format eval.Format, done api.Writing) error {
	rows := func(yield func([]string, error) bool) {
		for _, q := range done.Questions {
			if q.Wanted() && !yield(writing.Cells(done.Writing, q), nil) {
				return
			}
		}
	}
	if format == eval.XLSX {
		return sheet.Write(file, writing.Columns, rows)
	}
	for cells := range rows {
		// A map would put the columns in the order of the alphabet.
		fields := make([]string, len(cells))
		for i, cell := range cells {
			fields[i] = eval.JSONText(writing.Columns[i]) + ":" + eval.JSONText(cell)
		}
		if _, err := fmt.Fprintf(file, "{%s}\n", strings.Join(fields, ",")); err != nil {
			return err
		}
	}
	return nil
}
