package xlsx

import (
	"math"
	"slices"
	"strconv"
	"strings"
)

// text spells a stored number as it was typed.
func (f numberFormat) text(stored string, calculated, date1904 bool) string {
	value, err := strconv.ParseFloat(stored, 64)
	if err != nil || math.IsNaN(value) || math.IsInf(value, 0) {
		return stored
	}
	if text, ok := f.time.text(value, date1904); ok {
		return text
	}
	whole, fraction := decimal(stored, value, calculated)
	if len(whole) > 21 && strings.ContainsAny(stored, "eE") || value != 0 && math.Abs(value) < 1e-21 {
		// Nobody types that many zeros.
		return strconv.FormatFloat(value, 'E', -1, 64)
	}
	sign := ""
	if value < 0 {
		sign = "-"
	}
	if f.percent {
		fraction += "00"
		whole, fraction = strings.TrimLeft(whole+fraction[:2], "0"), strings.TrimRight(fraction[2:], "0")
		return sign + withPoint(whole, fraction) + "%"
	}
	if whole = fillMask(f.mask, whole); f.grouped {
		whole = group(whole)
	}
	fraction += strings.Repeat("0", max(0, f.decimals-len(fraction)))
	return sign + f.before + withPoint(whole, fraction) + f.after
}

// decimal returns a number's digits before and after the point: the fewest that still tell it from any other.
func decimal(stored string, value float64, calculated bool) (whole, fraction string) {
	if digits := strings.TrimPrefix(stored, "-"); strings.Trim(digits, "0123456789") == "" {
		return digits, "" // It may have more digits than a float64.
	}
	// A formula's result keeps its noise when it is pasted as a value.
	if calculated || strings.Contains(stored, "0000000") || strings.Contains(stored, "9999999") {
		// A spreadsheet shows 15 digits, which hides the noise in 0.1 + 0.2.
		value, _ = strconv.ParseFloat(strconv.FormatFloat(value, 'e', 14, 64), 64)
	}
	whole, fraction, _ = strings.Cut(strconv.FormatFloat(math.Abs(value), 'f', -1, 64), ".")
	return whole, fraction
}

func withPoint(whole, fraction string) string {
	if whole == "" {
		whole = "0"
	}
	if fraction == "" {
		return whole
	}
	return whole + "." + fraction
}

// fillMask lays digits into a mask from the right. Digits that do not fit go in front.
func fillMask(mask, digits string) string {
	var reversed []byte
	for i := len(mask) - 1; i >= 0; i-- {
		switch isDigit := mask[i] == '0' || mask[i] == '#'; {
		case isDigit && digits != "":
			reversed, digits = append(reversed, digits[len(digits)-1]), digits[:len(digits)-1]
		case digits != "" || mask[i] != '#' && strings.Contains(mask[:i+1], "0"):
			reversed = append(reversed, mask[i])
		}
	}
	slices.Reverse(reversed)
	return digits + string(reversed)
}

func group(digits string) string {
	for i := len(digits) - 3; i > 0; i -= 3 {
		digits = digits[:i] + "," + digits[i:]
	}
	return digits
}
