package views

import (
	"context"

	"assay/eval/text"
)

// scriptMessages is everything that the scripts say, by the name that they pass to say in messages.js.
// An argument that only the browser knows is a slot, such as {file}, which say fills.
func scriptMessages(ctx context.Context) map[string]string {
	return map[string]string{
		"areYouSure": text.T(ctx, "Are you sure?"),
		"continue":   text.T(ctx, "Continue"),
		"copied":     text.T(ctx, "Copied"),
		"pythonCode": text.T(ctx, "Python code"),
		"secretLost": text.T(ctx, "Secrets and files are cleared when you leave the page. If this was not saved, enter it again."),

		"tooLarge":    text.T(ctx, "This is larger than the server or its proxy accepts."),
		"unreachable": text.T(ctx, "Assay could not be reached. What you entered is still here."),

		"saving":     text.T(ctx, "Saving…"),
		"saved":      text.T(ctx, "Saved"),
		"notSaved":   text.T(ctx, "Not saved. %s", "{problem}"),
		"tryAgain":   text.T(ctx, "Try again"),
		"show":       text.T(ctx, "Show"),
		"discard":    text.T(ctx, "Discard"),
		"notAScore":  text.T(ctx, "“%s” is not a score on this scale. Choose a button, or type its key.", "{typed}"),
		"outOfRange": text.T(ctx, "Enter a number from %s to %s, with a point before any decimals.", "{min}", "{max}"),

		"rowsChanged":   text.T(ctx, "%s changed", "{count}"),
		"rowsAdded":     text.T(ctx, "%s added", "{count}"),
		"rowsRemoved":   text.T(ctx, "%s removed", "{count}"),
		"comma":         text.Commas([]string{"{a}", "{b}"}).In(ctx),
		"discardEdits":  text.T(ctx, "Discard your edits?"),
		"newRowsHidden": text.T(ctx, "New rows up to number %s are not shown. They will be saved too.", "{count}"),

		"uploading":    text.T(ctx, "Uploading %s", "{file}"),
		"reading":      text.T(ctx, "Reading %s", "{file}"),
		"oneFile":      text.T(ctx, "Drop one file at a time. A task can use several sets."),
		"fileTooLarge": text.T(ctx, "%s is over the limit of %s MB. Split it up.", "{file}", "{megabytes}"),
	}
}
