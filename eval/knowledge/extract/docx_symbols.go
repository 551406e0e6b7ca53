package extract

import (
	"cmp"
	"strconv"
	"strings"
	"unicode"
)

// symbolFonts has the fonts that draw signs in place of letters, each with the characters that its codes stand for.
var symbolFonts = map[string]map[rune]rune{
	"symbol": pairUp(
		"ABCDEFGHIKLMNOPQRSTUWXYZabcdefghijklmnopqrstuwxyz-~¢£¥«¬®°±²³´·¸¹º»ÒÓÔÖ×å !#%&()*+,./0123456789:;<=>?[]_{|}",
		"ΑΒΧΔΕΦΓΗΙΚΛΜΝΟΠΘΡΣΤΥΩΞΨΖαβχδεφγηιϕκλμνοπθρστυωξψζ−∼′≤∞↔←→°±″≥×•÷≠≡≈®©™√⋅∑ !#%&()*+,./0123456789:;<=>?[]_{|}"),
	"wingdings": pairUp(" JLlnoq§¨ßàçèûüýþ", " ☺☹●■□❑▪☐←→←→✗✓☒☑"),
}

func pairUp(codes, characters string) map[rune]rune {
	pairs, meant := map[rune]rune{}, []rune(characters)
	for i, code := range []rune(codes) {
		pairs[code] = meant[i]
	}
	return pairs
}

// inFont returns the characters that a font draws for some text. In the font Symbol, "5 mg" shows as 5 μg.
func inFont(font, words string) string {
	signs := symbolFonts[strings.ToLower(font)]
	if signs == nil {
		return words
	}
	return strings.Map(func(code rune) rune {
		if code>>8 == 0xf0 { // Word moves these codes into the area for private use
			code &= 0xff
		} else if code > unicode.MaxLatin1 {
			return code
		}
		return cmp.Or(signs[code], unicode.ReplacementChar)
	}, words)
}

// symbol returns a character that was put in with Insert Symbol. One that is not known leaves a visible gap.
func symbol(sym element) string {
	code, _ := strconv.ParseUint(sym.attr("char"), 16, 16)
	return strings.Map(func(r rune) rune {
		if unicode.In(r, unicode.Co, unicode.Cc) {
			return unicode.ReplacementChar
		}
		return r
	}, inFont(sym.attr("font"), string(rune(code))))
}
