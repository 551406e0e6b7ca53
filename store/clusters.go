package store

import (
	"context"

	"assay/eval"
)

// packedCluster is the size of one row's stored cluster.
const packedCluster = 4

// Clusters joins the turns of each conversation, and the rows that are equal in all of some columns.
func (r *Results) Clusters(ctx context.Context, columns []string) (eval.Clusters, error) {
	key := r.groupingKey(columns)
	return r.db.caches.clusters.Get(ctx, key, 0, func(ctx context.Context) (eval.Clusters, error) {
		packed, err := r.grouping(ctx, "clusters", key, func() ([]byte, error) {
			clusters, err := r.findClusters(ctx, columns)
			return packClusters(clusters, r.frozen.Rows), err
		})
		return unpackClusters(packed), err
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

// packClusters gives each position's cluster, or nothing if no two rows are equal.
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
