package stats

// Reliability accumulates Krippendorff's alpha for interval data, which for two categories is also the nominal one.
// Its zero value is empty.
type Reliability struct {
	// Items is how many items had two ratings or more.
	Items  int
	all    Sample
	within float64
}

// Add takes in the ratings of one item. A lone rating says nothing about agreement and is left out.
func (r *Reliability) Add(ratings []float64) {
	if len(ratings) < 2 {
		return
	}
	var item Sample
	for _, rating := range ratings {
		item.Add(rating)
		r.all.Add(rating)
	}
	r.Items++
	r.within += float64(item.N) * item.Variance()
}

// Alpha returns 1 for perfect agreement and 0 for that of chance. There is none if every rating is the same.
func (r Reliability) Alpha() (float64, bool) {
	if r.all.squares == 0 {
		return 0, false
	}
	return 1 - r.within/float64(r.all.N)/r.all.Variance(), true
}
