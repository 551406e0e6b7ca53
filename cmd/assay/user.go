package main

import (
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"text/tabwriter"

	"assay/eval"
	"assay/eval/text"
	"assay/store"
)

type userCommand struct {
	List   userListCommand   `cmd:"" help:"List the accounts and their roles."`
	Reset  userResetCommand  `cmd:"" help:"Give an account a new password, enable it, and end its sign-ins and tokens."`
	Admin  userAdminCommand  `cmd:"" help:"Make an account an admin of a workspace."`
	SignIn userSignInCommand `cmd:"" help:"Enable an account, and print a one-time link that signs in to it with no password and no provider."`
}

// needDatabase keeps a mistyped --data from being taken for a new, empty directory.
func (p *process) needDatabase() error {
	_, err := os.Stat(filepath.Join(p.data, store.FileName))
	if errors.Is(err, os.ErrPermission) {
		return eval.Invalid("", "You may not read %s. Run this as the user that runs the server.", p.data)
	} else if err != nil {
		return eval.Invalid("", "There is no database in %s. Name the server's directory with --data.", p.data)
	}
	return nil
}

// beside runs do on an existing database, which a server may be using.
func (p *process) beside(do func(*store.DB) error) error {
	if err := p.needDatabase(); err != nil {
		return err
	}
	db, err := store.Open(p.ctx, p.data)
	if err != nil {
		return exitError{exitBadInput, err}
	}
	return errors.Join(do(db), db.Close())
}

func (p *process) withUser(name string, do func(*store.DB, store.User) error) error {
	return p.beside(func(db *store.DB) error {
		user, err := db.UserNamed(p.ctx, name)
		if errors.Is(err, eval.ErrNotFound) {
			return eval.Invalid("", "No account is named “%s”. See assay user list.", name)
		}
		if err != nil {
			return err
		}
		return do(db, user)
	})
}

type userListCommand struct{}

// Run prints a line for each account.
func (userListCommand) Run(p *process) error {
	return p.beside(func(db *store.DB) error {
		users, err := db.Users(p.ctx)
		if err != nil {
			return err
		}
		table := tabwriter.NewWriter(p.stdout, 0, 0, 2, ' ', 0)
		fmt.Fprintln(table, "NAME\tSTATE\tROLES")
		for _, user := range users {
			memberships, err := db.Memberships(p.ctx, user.ID)
			if err != nil {
				return err
			}
			state, roles := "enabled", []string{}
			if user.Disabled {
				state = "disabled"
			}
			for _, m := range memberships {
				roles = append(roles, fmt.Sprintf("%s in %s", m.Role, m.Workspace))
			}
			fmt.Fprintf(table, "%s\t%s\t%s\n", user.Name, state, strings.Join(roles, ", "))
		}
		return table.Flush()
	})
}

type userResetCommand struct {
	Name string `arg:"" help:"The account's name."`
}

// Run makes the password up, so that none has to pass through the shell's history.
func (c *userResetCommand) Run(p *process) error {
	return p.withUser(c.Name, func(db *store.DB, user store.User) error {
		password := strings.ToLower(rand.Text())
		hash, err := store.HashPassword(password)
		if err == nil {
			err = db.RecoverAccount(p.ctx, user.ID, hash)
		}
		if err == nil {
			fmt.Fprintf(p.stdout, "Any API tokens of the account have been revoked.\n"+
				"%s can now sign in with this password, and change it in the account menu:\n\n    %s\n", user.Name, password)
		}
		if err == nil && user.Identity != "" {
			p.tell(text.New("The account is still linked to %s. If passwords are turned off, use assay user sign-in.", user.Identity))
		}
		return err
	})
}

type userSignInCommand struct {
	Name    string `arg:"" help:"The account's name."`
	BaseURL string `name:"base-url" default:"http://127.0.0.1:8080" placeholder:"URL" help:"Address at which you reach the server (default http://127.0.0.1:8080)."`
}

// Run is the way in while passwords are off and the provider is down, or no longer knows the admin.
func (c *userSignInCommand) Run(p *process) error {
	return p.withUser(c.Name, func(db *store.DB, user store.User) error {
		code, err := db.IssueSignInLink(p.ctx, user.ID)
		if err == nil {
			fmt.Fprintf(p.stdout, "%s\n\n    %s/sign-in/once/%s\n",
				text.T(p.ctx, "This link signs in as %s. It works once, within 15 minutes.", user.Name), strings.TrimSuffix(c.BaseURL, "/"), code)
		}
		return err
	})
}

type userAdminCommand struct {
	Name      string `arg:"" help:"The account's name."`
	Workspace string `placeholder:"NAME" help:"The workspace. The default is the oldest."`
}

// Run adds the account to the workspace if it is not a member.
func (c *userAdminCommand) Run(p *process) error {
	return p.withUser(c.Name, func(db *store.DB, user store.User) error {
		w, err := db.WorkspaceNamed(p.ctx, c.Workspace)
		if errors.Is(err, eval.ErrNotFound) {
			return eval.Invalid("", "No workspace is named “%s”. See assay user list.", c.Workspace)
		}
		if err == nil {
			err = w.AddMember(p.ctx, user.ID, store.Admin)
		}
		if err == nil {
			err = w.SetRole(p.ctx, user.ID, store.Admin)
		}
		if err == nil {
			fmt.Fprintf(p.stdout, "%s is now an admin.\n", user.Name)
		}
		return err
	})
}
