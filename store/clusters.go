package store

import (
	"context"
	"errors"

	"assay/eval"
)

// packedCluster is the size of one row's stored cluster.
const packedCluster = 4

type clustersKey struct {
	taskID  int64
	columns string
}

// Clusters joins the turns of each conversation, and the rows that are equal in all of some columns. The first call for
// a task reads its rows, and stores the answer for later ones.
func (r *Results) Clusters(ctx context.Context, columns []string) (eval.Clusters, error) {
	key := clustersKey{r.task.ID, eval.JSONText(columns)}
	return r.db.caches.clusters.Get(ctx, key, 0, func(ctx context.Context) (eval.Clusters, error) {
		packed, err := one(ctx, r.db.read, value[[]byte],
			`SELECT clusters FROM task_clusters WHERE task_id = ? AND columns = ?`, key.taskID, key.columns)
		if !errors.Is(err, eval.ErrNotFound) {
			return unpackClusters(packed), err
		}
		clusters, err := r.findClusters(ctx, columns)
		if err == nil {
			// A page must still show when the disk is full. Clusters that were not stored are found again.
			_, _ = r.db.write.ExecContext(ctx, `INSERT OR REPLACE INTO task_clusters (task_id, columns, clusters) VALUES (?, ?, ?)`,
				key.taskID, key.columns, packClusters(clusters, r.frozen.Rows))
		}
		return clusters, err
	})
}

// findClusters stops at the first column after which all rows differ. In most sets the queries alone do.
func (r *Results) findClusters(ctx context.Context, columns []string) (clusters eval.Clusters, err error) {
	conversations, err := r.turns(ctx)
	if err != nil {
		return clusters, err
	}
	clusters = conversations.Clusters
	digests := make([]uint64, r.frozen.Rows)
	for _, column := range columns {
		err := r.eachCell(ctx, r.header.Index(column), 0, len(digests), func(position int, cell string) error {
			digests[position] = eval.ExtendDigest(digests[position], cell)
			return nil
		})
		if err != nil {
			return clusters, err
		}
		if clusters = conversations.Join(digests); clusters.Count(len(digests)) == conversations.Count(len(digests)) {
			break
		}
	}
	return clusters, nil
}

func packClusters(clusters eval.Clusters, rows int) []byte {
	packed := []byte{}
	if clusters.Count(rows) < rows {
		for position := range rows {
			packed = littleEndian.AppendUint32(packed, uint32(clusters.Of(position)))
		}
	}
	return packed
}

func unpackClusters(packed []byte) eval.Clusters {
	keys := make([]uint32, len(packed)/packedCluster)
	for position := range keys {
		keys[position] = littleEndian.Uint32(packed[position*packedCluster:])
	}
	return eval.NewClusters(keys)
}
