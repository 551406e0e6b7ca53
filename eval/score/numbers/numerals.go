package numbers

import (
	"cmp"
	"math/big"
)

// numeral is part of a number that is written with words: either digits, or a place such as "hundred".
type numeral struct {
	digits *big.Rat
	place  int64
}

// word gives the numeral of a word, in a language whose places begin at lowestPlace.
func word(value, lowestPlace int64) numeral {
	if value >= lowestPlace {
		return numeral{place: value}
	}
	return numeral{digits: big.NewRat(value, 1)}
}

// total adds up numerals. The places from group up multiply all that is smaller before them.
func total(run []numeral, group int64) *big.Rat {
	// section and digits are nil until something is added, since a place on its own counts once.
	var section, digits *big.Rat
	var lastGroup int64
	sum := new(big.Rat)
	for _, n := range run {
		switch {
		case n.place == 0 && n.digits.Sign() == 0 && len(run) > 2: // the 零 of 一千零十 only marks a gap
		case n.place == 0:
			digits = add(digits, n.digits)
		case n.place < group:
			section, digits = add(section, times(digits, n.place)), nil
		default:
			if section = add(section, digits); n.place > lastGroup && lastGroup > 0 {
				section, sum = add(section, sum), new(big.Rat)
			}
			sum, section, digits, lastGroup = add(sum, times(section, n.place)), nil, nil, n.place
		}
	}
	return add(add(sum, section), digits)
}

func add(a, b *big.Rat) *big.Rat {
	if a == nil || b == nil {
		return cmp.Or(a, b)
	}
	return new(big.Rat).Add(a, b)
}

func times(count *big.Rat, place int64) *big.Rat {
	return new(big.Rat).Mul(cmp.Or(count, big.NewRat(1, 1)), big.NewRat(place, 1))
}
