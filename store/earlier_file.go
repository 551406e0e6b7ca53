package store

import "time"

// importGrace is how long an imported file waits for the task that is to be compared with it.
const importGrace = time.Hour

// importedAndNeeded picks the imported files that Purge spares. Its parameter is the start of the grace.
const importedAndNeeded = `(imported AND (created_at > ? OR EXISTS (
	SELECT 1 FROM tasks AS later WHERE later.against_id = tasks.id AND NOT later.deleted)))`
