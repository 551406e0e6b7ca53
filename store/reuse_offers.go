package store

import (
	"context"
	"database/sql"

	"assay/eval"
)

// SaveOffers stores offers by position. They are all from one origin and one of its repeats.
func (r *Results) SaveOffers(origin eval.ReuseOrigin, repeat int, offers map[int][]eval.Offer) error {
	request := &saveRequest{taskID: r.task.ID, saved: make(chan error, 1)}
	for position, own := range offers {
		encoded, err := asJSON{own}.Value()
		if err != nil {
			return err
		}
		request.add(putOffers, resultID(r.task.ID, repeat, position, int(origin)), encoded)
	}
	return r.db.saver.save(request)
}

// HasOffers reports whether any offer is stored for the task.
func (r *Results) HasOffers(ctx context.Context) (bool, error) {
	return one(ctx, r.db.read, value[bool], `SELECT EXISTS (
		SELECT 1 FROM json_each(?) CROSS JOIN offers ON offers.id >= value ->> 0 AND offers.id < value ->> 1)`,
		asJSON{resultRanges(r.task.ID, eval.MaxRepeats)})
}

// Offers returns what may stand for one repeat of a row: the same repeat of the task that is reused, and then every
// repeat of the task that is compared with.
func (r *Results) Offers(ctx context.Context, position, repeat int) (offers []eval.Offer, err error) {
	ids := []int64{resultID(r.task.ID, repeat, position, int(eval.FromReused))}
	for earlier := range eval.MaxRepeats {
		ids = append(ids, resultID(r.task.ID, earlier, position, int(eval.FromAgainst)))
	}
	err = each(ctx, r.db.read, func(rows *sql.Rows) error {
		var id int64
		var stored []eval.Offer
		err := rows.Scan(&id, asJSON{&stored})
		for _, offer := range stored {
			offer.Origin, offer.Repeat = eval.ReuseOrigin(id%idsPerRow), int(id/idsPerRepeat)
			offers = append(offers, offer)
		}
		return err
	}, `SELECT value, offers FROM json_each(?) CROSS JOIN offers ON offers.id = value`, asJSON{ids})
	return offers, err
}

// DropOffers deletes the task's offers.
func (r *Results) DropOffers(ctx context.Context) error {
	return r.db.purgeRanges(ctx, "offers", resultRanges(r.task.ID, eval.MaxRepeats))
}
