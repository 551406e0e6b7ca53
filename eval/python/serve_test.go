package python

import (
	"bufio"
	"context"
	"fmt"
	"log"
	"os"
	"os/signal"
)

const parentFlag = "--test-parent"

// serveIfParent stands in for Assay, and like it survives Ctrl-C. It runs each line of standard input as the body of
// a scorer, and prints the score and the process id of the worker.
func serveIfParent() {
	if len(os.Args) != 3 || os.Args[1] != parentFlag {
		return
	}
	signal.Notify(make(chan os.Signal, 1), os.Interrupt)
	cacheDir = os.Args[2]
	p := patientRuntime().NewProgram(obedient)
	for bodies := bufio.NewScanner(os.Stdin); bodies.Scan(); {
		result, err := p.Run(context.Background(), output(bodies.Text()))
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(result.Score, idleWorkers(p)[0].cmd.Process.Pid)
	}
	os.Exit(0)
}
