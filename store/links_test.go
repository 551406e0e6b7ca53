package store_test

import (
	"errors"
	"fmt"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"assay/eval"
	"assay/store"
	"assay/store/storetest"
)

func addPerson(t *testing.T, w store.Workspace, name string, role store.Role) store.User {
	t.Helper()
	user, err := w.CreateUser(t.Context(), name, "hash", role)
	if err != nil {
		t.Fatal(err)
	}
	return user
}

func TestLinksAndSignInsExpire(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		db, ctx := storetest.Open(t), t.Context()
		w := db.In(store.DefaultWorkspaceID)
		admin, member := addPerson(t, w, "admin", store.Admin), addPerson(t, w, "member", store.Analyst)
		invitation, err1 := w.Invite(ctx, admin.ID, store.Analyst, "")
		_, reset, err2 := w.IssueReset(ctx, admin.ID, member.ID)
		signIn, err3 := db.StartSignIn(ctx, "member", "hash")
		if err := errors.Join(err1, err2, err3); err != nil {
			t.Fatal(err)
		}
		began := time.Now()
		for _, c := range []struct {
			lifetime time.Duration
			use      func() error
		}{
			{store.ResetLifetime, func() error { _, err := db.ResetUser(ctx, reset); return err }},
			{store.InvitationLifetime, func() error { _, err := db.Invitation(ctx, invitation); return err }},
			{store.SignInLifetime, func() error { _, err := db.SignedInUser(ctx, signIn); return err }},
		} {
			time.Sleep(time.Until(began.Add(c.lifetime - time.Minute)))
			before := c.use()
			time.Sleep(2 * time.Minute)
			if after := c.use(); before != nil || !errors.Is(after, eval.ErrNotFound) {
				t.Errorf("around %v: %v before, %v after", c.lifetime, before, after)
			}
		}
	})
}

func TestOnlyOneOfARaceWins(t *testing.T) {
	db, ctx := storetest.Open(t), t.Context()
	w := db.In(store.DefaultWorkspaceID)
	race := func(what string, try func(i int) error) {
		var racers sync.WaitGroup
		var errs [2]error
		for i := range errs {
			racers.Go(func() { errs[i] = try(i) })
		}
		racers.Wait()
		if (errs[0] == nil) == (errs[1] == nil) {
			t.Fatalf("%s: %v", what, errs)
		}
	}
	race("the first account", func(i int) error {
		_, err := db.CreateFirstUser(ctx, fmt.Sprint("first", i), store.PasswordHash("hash"))
		return err
	})
	code, err := w.Invite(ctx, 1, store.Admin, "")
	if err != nil {
		t.Fatal(err)
	}
	race("an invitation", func(i int) error {
		_, err := db.AcceptInvitation(ctx, code, store.User{Name: fmt.Sprint("guest", i)}, store.PasswordHash("hash"))
		return err
	})
	race("two admins disabling each other", func(i int) error {
		_, err := w.SetDisabled(ctx, int64(1+i), int64(2-i), true)
		return err
	})
}
