package store

import (
	"database/sql/driver"
	"strings"

	"modernc.org/sqlite"

	"assay/eval"
)

// SQLite's own lower and LIKE know the case of ASCII letters only.
func init() {
	sqlite.MustRegisterDeterministicScalarFunction("fold", 1,
		func(_ *sqlite.FunctionContext, args []driver.Value) (driver.Value, error) {
			text, _ := args[0].(string)
			return strings.Map(eval.FoldRune, text), nil
		})
}
