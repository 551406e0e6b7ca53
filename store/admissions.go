package store

import (
	"context"
	"database/sql"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"assay/eval"
	"assay/eval/text"
)

// AdmissionKind is what an admission asks of a person.
type AdmissionKind string

// The kinds.
const (
	ByDomain AdmissionKind = "domain"
	ByGroup  AdmissionKind = "group"
)

// Admission lets everyone with a verified email domain, or in a group, join a workspace by signing in through the provider.
// It only adds members: it changes no role, removes nobody, and brings back nobody who was removed.
type Admission struct {
	ID, WorkspaceID int64
	Kind            AdmissionKind
	Value           string
	Role            Role
}

const maxAdmissionBytes = 500

var domainPattern = regexp.MustCompile(`^[a-z0-9-]+(\.[a-z0-9-]+)+$`)

// lowerASCII leaves other letters alone, since some of those have an ASCII letter as their lower case.
func lowerASCII(domain string) string {
	return strings.Map(func(r rune) rune {
		if r > unicode.MaxASCII {
			return r
		}
		return unicode.ToLower(r)
	}, domain)
}

func (a Admission) check() error {
	switch {
	case a.Kind != ByDomain && a.Kind != ByGroup:
		return eval.Invalid("kind", "Choose an email domain or a group.")
	case len(a.Value) > maxAdmissionBytes:
		return eval.Invalid("value", "This is too long. The limit is %d bytes.", maxAdmissionBytes)
	case a.Kind == ByDomain && !domainPattern.MatchString(a.Value):
		return eval.Invalid("value", "Enter one domain, such as example.com. Admit each subdomain separately.")
	case a.Value == "" || strings.ContainsFunc(a.Value, unicode.IsControl):
		return eval.Invalid("value", "Enter the group's name as the provider sends it.")
	}
	return a.Role.check()
}

func (a Admission) admits(identity Identity) bool {
	if a.Kind == ByDomain {
		return a.Value == lowerASCII(identity.VerifiedDomain)
	}
	return slices.Contains(identity.Groups, a.Value)
}

const selectAdmissions = `SELECT id, workspace_id, kind, value, role FROM admissions `

func scanAdmission(rows *sql.Rows, a *Admission) error {
	return rows.Scan(&a.ID, &a.WorkspaceID, &a.Kind, &a.Value, &a.Role)
}

// Admissions lists the workspace's admissions.
func (w Workspace) Admissions(ctx context.Context) ([]Admission, error) {
	return all(ctx, w.db.read, scanAdmission, selectAdmissions+`WHERE workspace_id = ? ORDER BY kind, value`, w.ID)
}

// SaveAdmission adds an admission, or gives the one for that domain or group another role.
func (w Workspace) SaveAdmission(ctx context.Context, a Admission) error {
	if a.Value = strings.TrimSpace(a.Value); a.Kind == ByDomain {
		a.Value = lowerASCII(strings.TrimPrefix(a.Value, "@"))
	}
	if err := a.check(); err != nil {
		return err
	}
	return change(ctx, w.db.write, `INSERT INTO admissions (workspace_id, kind, value, role) VALUES (?, ?, ?, ?)
		ON CONFLICT DO UPDATE SET role = excluded.role`, w.ID, a.Kind, a.Value, a.Role)
}

// DeleteAdmission admits no more people by it. Those who have joined stay.
func (w Workspace) DeleteAdmission(ctx context.Context, id int64) error {
	return change(ctx, w.db.write, `DELETE FROM admissions WHERE workspace_id = ? AND id = ?`, w.ID, id)
}

// admissionsOf returns those that let an identity in, the highest role first. userID is 0 if it has no account.
func admissionsOf(ctx context.Context, q querier, userID int64, identity Identity) ([]Admission, error) {
	list, err := all(ctx, q, scanAdmission, selectAdmissions+`WHERE workspace_id IN (
		SELECT id FROM workspaces WHERE NOT deleted EXCEPT SELECT workspace_id FROM removals WHERE user_id = ?)`, userID)
	list = slices.DeleteFunc(list, func(a Admission) bool { return !a.admits(identity) })
	slices.SortFunc(list, func(a, b Admission) int { return slices.Index(Roles, b.Role) - slices.Index(Roles, a.Role) })
	return list, err
}

func (db *DB) admit(ctx context.Context, tx *sql.Tx, userID int64, identity Identity) error {
	admissions, err := admissionsOf(ctx, tx, userID, identity)
	if err != nil {
		return err
	}
	for _, a := range admissions {
		if err := db.In(a.WorkspaceID).join(ctx, tx, userID, a.Role); err != nil {
			return err
		}
	}
	return nil
}

// Admits reports whether some workspace lets in an identity that has no account.
func (db *DB) Admits(ctx context.Context, identity Identity) (bool, error) {
	admissions, err := admissionsOf(ctx, db.read, 0, identity)
	return len(admissions) > 0, err
}

// CreateAdmittedUser creates the account of an identity, as a member of the workspaces that admit it.
func (db *DB) CreateAdmittedUser(ctx context.Context, name string, identity Identity) (user User, err error) {
	err = db.transact(ctx, func(tx *sql.Tx) error {
		admissions, err := admissionsOf(ctx, tx, 0, identity)
		if err != nil {
			return err
		}
		if len(admissions) == 0 {
			return eval.Conflict(text.New("No workspace admits %s. Ask an admin for an invitation link.", identity.Label))
		}
		if user, err = insertUser(ctx, tx, name, identity); err != nil {
			return err
		}
		return db.admit(ctx, tx, user.ID, identity)
	})
	return user, err
}
