// Command assay serves Assay's pages and API, and runs task files.
package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"log/slog"
	"os"
	"os/signal"
	"path/filepath"
	"runtime/debug"
	"syscall"

	"github.com/alecthomas/kong"

	"assay/eval"
	"assay/eval/call"
	"assay/eval/knowledge/extract"
	"assay/eval/python"
	"assay/eval/text"
	"assay/jobs"
	"assay/store"
)

// The exit statuses.
const (
	exitGateMissed = 1
	exitBadInput   = 2
	exitIncomplete = 3
)

// release is set by the release script.
var release string

// version falls back on what the Go toolchain recorded of the checkout.
func version() string {
	if build, ok := debug.ReadBuildInfo(); release == "" && ok && build.Main.Version != "(devel)" {
		return cmp.Or(build.Main.Version, "development")
	}
	return cmp.Or(release, "development")
}

const description = `Assay tells you whether an LLM or RAG application gives good answers.

Examples:

    assay                      serve http://127.0.0.1:8080
    assay --addr 0.0.0.0:8080  serve other machines too
    assay run task.yaml        run a task file, with no server
    assay backup monday.db     copy the database`

type commands struct {
	Data    string           `help:"Directory of the database and the encryption key (default assay-data)." default:"assay-data" placeholder:"DIR"`
	CAFile  string           `name:"ca-file" help:"PEM file of certificate authorities to trust beside the system's." placeholder:"FILE"`
	Version kong.VersionFlag `help:"Print the version." env:"-"`

	Serve     serveCommand     `cmd:"" default:"withargs" help:"Serve the pages and the API. This is the default."`
	Run       runCommand       `cmd:"" help:"Run a task file and print its summary."`
	Questions questionsCommand `cmd:"" help:"Have a model write test questions from documents."`
	Backup    backupCommand    `cmd:"" help:"Write a consistent copy of the database."`
	Key       keyCommand       `cmd:"" help:"Recover from a lost secret.key."`
	Health    healthCommand    `cmd:"" help:"Exit with 0 if the server on this machine is well, else with 1."`
	User      userCommand      `cmd:"" help:"List accounts, or recover a locked-out admin."`
}

// process is what every command is given.
type process struct {
	// ctx ends at the first Ctrl-C or SIGTERM. A command may give it a language.
	ctx            context.Context
	data           string
	stdout, stderr io.Writer
}

// tell prints a message on a line of stderr.
func (p *process) tell(message text.Message) { fmt.Fprintln(p.stderr, message.In(p.ctx)) }

// exitError ends the process with a status. Its cause, if it has one, is printed.
type exitError struct {
	status int
	cause  error
}

func (e exitError) Error() string { return fmt.Sprint(e.cause) }

// Words returns those of the cause.
func (e exitError) Words() text.Message { return text.Of(e.cause) }

func main() {
	python.ServeIfWorker()
	extract.ServeIfWorker()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second signal kills the process
	os.Exit(execute(ctx, os.Args[1:], os.Stdout, os.Stderr))
}

func execute(ctx context.Context, args []string, stdout, stderr io.Writer) int {
	var cli commands
	parser := kong.Must(&cli, kong.Name("assay"), kong.Writers(stdout, stderr), kong.DefaultEnvars("ASSAY"),
		kong.Description(description),
		kong.Vars{"version": "assay " + version()}, kong.ConfigureHelp(kong.HelpOptions{Compact: true}))
	command, err := parser.Parse(args)
	if err != nil {
		fmt.Fprintf(stderr, "assay: %v\n%s\n", err, text.T(ctx, "See assay --help."))
		return exitBadInput
	}
	if cli.CAFile != "" {
		if err := call.TrustAuthorities(cli.CAFile); err != nil {
			fmt.Fprintf(stderr, "assay: %s\n", text.Of(err).In(ctx))
			return exitBadInput
		}
	}
	p := &process{ctx: ctx, data: cli.Data, stdout: stdout, stderr: stderr}
	err = command.Run(p)
	if err == nil {
		return 0
	}
	// kong passes a command's error through errors.Join, which hides its words.
	if joined, ok := err.(interface{ Unwrap() []error }); ok { //nolint:errorlint // only kong's own wrapper is meant
		err = text.Join(joined.Unwrap()...)
	}
	exit, ok := errors.AsType[exitError](err)
	if !ok {
		exit = exitError{exitIncomplete, err}
		if _, conflict := errors.AsType[eval.Conflict](err); conflict || eval.ProblemsIn(err) != nil {
			exit.status = exitBadInput
		}
	}
	if exit.cause != nil {
		fmt.Fprintf(stderr, "assay: %s\n", text.Of(namingDisk(exit.cause, cli.Data)).In(p.ctx))
	}
	return exit.status
}

// namingDisk returns, for an error that comes of a full disk or a read-only folder, one that says so and where.
// The error is about dir unless it names a file. Any other error is returned as it is.
func namingDisk(err error, dir string) error {
	fault, ok := store.DiskFaultIn(err, dir)
	if !ok {
		return err
	}
	if file, ok := errors.AsType[*fs.PathError](err); ok {
		dir = filepath.Dir(file.Path)
	}
	return text.New("Cannot write to %s. %s", dir, fault).Err()
}

// open takes the data directory for this process's scheduler. Call closeAll when done.
func (p *process) open(log *slog.Logger) (db *store.DB, scheduler *jobs.Scheduler, closeAll func(), err error) {
	if db, err = store.Open(p.ctx, p.data); err != nil {
		return nil, nil, nil, exitError{exitBadInput, err}
	}
	if scheduler, err = jobs.New(db, log); err != nil {
		return nil, nil, nil, exitError{exitBadInput, text.Join(err, db.Close())}
	}
	return db, scheduler, func() {
		scheduler.Close()
		if err := db.Close(); err != nil {
			log.Error("close the database", "error", err)
		}
	}, nil
}
