package main

import (
	"fmt"
	"io"
	"text/tabwriter"

	"assay/store"
)

type keyCommand struct {
	Reset keyResetCommand `cmd:"" help:"Give up the saved keys that a lost secret.key encrypted."`
}

type keyResetCommand struct {
	Yes bool `help:"Remove them. Without this, they are only listed." env:"-"`
}

// Run never removes a secret that can be read.
func (c *keyResetCommand) Run(p *process) error {
	return p.beside(func(db *store.DB) error {
		find := db.LockedSecrets
		outcome := "These saved keys cannot be read. If you still have secret.key, put it back instead.\n" +
			"To remove them for good, so that they can be entered again, add --yes."
		if c.Yes {
			find, outcome = db.ForgetLockedSecrets, "These saved keys have been removed. Enter each again, "+
				"then keep a copy of the new secret.key."
		}
		locked, err := find(p.ctx)
		if err != nil {
			return err
		}
		if len(locked) == 0 {
			fmt.Fprintln(p.stdout, "Every saved key can be read, so there is nothing to reset.")
			return nil
		}
		fmt.Fprintf(p.stdout, "%s\n\n", outcome)
		return listSecrets(p.stdout, locked)
	})
}

func listSecrets(out io.Writer, secrets []store.LockedSecret) error {
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "WORKSPACE\tKIND\tNAME")
	for _, secret := range secrets {
		fmt.Fprintf(table, "%s\t%s\t%s\n", secret.Workspace, secret.Kind, secret.Name)
	}
	return table.Flush()
}
