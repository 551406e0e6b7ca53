package xlsx

import (
	"strings"

	"github.com/xuri/nfp"
)

// numberFormat is what a cell's format tells about how its number was typed. The zero value is a plain number.
// Nothing in it rounds: a format decides what a number is, never how much of it is kept.
type numberFormat struct {
	time    timeFormat
	percent bool
	// mask is the digits before the point, with the text between them, as in "000-0000". '#' is an optional digit.
	mask string
	// before and after are a currency or a unit.
	before, after string
	// grouped and decimals are all that a workbook keeps of the comma in 1,000 and the zero in 1.50.
	grouped  bool
	decimals int
}

// builtInFormats has the codes that a workbook does not spell out, as far as they differ from a plain number.
var builtInFormats = map[int]string{
	2: "0.00", 3: "#,##0", 4: "#,##0.00", 37: "#,##0", 38: "#,##0", 39: "#,##0.00", 40: "#,##0.00",
	41: "#,##0", 43: "#,##0.00",
	9: "0%", 10: "0%", 18: "h:mm AM/PM", 19: "h:mm:ss AM/PM", 20: "h:mm", 21: "h:mm:ss", 32: "h:mm", 33: "h:mm:ss",
	45: "mm:ss", 46: "[h]:mm:ss", 47: "mm:ss.0", 67: "0%", 68: "0%", 75: "h:mm", 76: "h:mm:ss", 78: "mm:ss",
	79: "[h]:mm:ss", 80: "mm:ss.0",
}

func builtInFormat(id int) string {
	if code, ok := builtInFormats[id]; ok {
		return code
	}
	// Past the first range lie the dates of East Asian and Thai editions.
	if 14 <= id && id <= 22 || 27 <= id && id <= 36 || 50 <= id && id <= 58 || 71 <= id && id <= 81 {
		return "yyyy-mm-dd"
	}
	return ""
}

// readFormats returns the format of each of a workbook's styles.
func (w *Workbook) readFormats(part string) ([]numberFormat, error) {
	if part == "" {
		return nil, nil
	}
	var styles struct {
		Formats []struct {
			ID   int    `xml:"numFmtId,attr"`
			Code string `xml:"formatCode,attr"`
		} `xml:"numFmts>numFmt"`
		Styles []struct {
			ID int `xml:"numFmtId,attr"`
		} `xml:"cellXfs>xf"`
	}
	if err := w.decode(part, &styles); err != nil {
		return nil, err
	}
	parsed := map[int]numberFormat{}
	for _, format := range styles.Formats {
		parsed[format.ID] = parseFormat(format.Code)
	}
	// Excel allows a workbook fewer than 65,536 styles.
	formats := make([]numberFormat, min(len(styles.Styles), 1<<18))
	for i := range formats {
		id := styles.Styles[i].ID
		if _, ok := parsed[id]; !ok {
			parsed[id] = parseFormat(builtInFormat(id))
		}
		formats[i] = parsed[id]
	}
	return formats, nil
}

// parseFormat reads the part of a format code that is for positive numbers.
func parseFormat(code string) numberFormat {
	parser := nfp.NumberFormatParser()
	sections := parser.Parse(code[:min(len(code), 255)])
	if len(sections) == 0 {
		return numberFormat{}
	}
	tokens := sections[0].Items
	if time := parseTimeFormat(tokens); time.kind != notTime {
		return numberFormat{time: time}
	}
	var f numberFormat
	literal, pastPoint := "", false
	for i, token := range tokens {
		if token.TValue == "," && f.mask != "" && (i+1 == len(tokens) || strings.Trim(tokens[i+1].TValue, "0#?") != "") {
			return numberFormat{} // The format shows thousands or millions, and its unit is theirs.
		}
		switch token.TType {
		case nfp.TokenTypeZeroPlaceHolder, nfp.TokenTypeHashPlaceHolder, nfp.TokenTypeDigitalPlaceHolder:
			if pastPoint {
				f.decimals += strings.Count(token.TValue, "0")
			} else if f.mask == "" {
				f.before, f.mask = literal, strings.ReplaceAll(token.TValue, "?", "#")
			} else {
				f.mask += literal + strings.ReplaceAll(token.TValue, "?", "#")
			}
			literal = ""
		case nfp.TokenTypeDecimalPoint:
			pastPoint = true
		case nfp.TokenTypeThousandsSeparator:
			f.grouped = true
		case nfp.TokenTypePercent:
			f.percent = true
		case nfp.TokenTypeLiteral:
			literal += token.TValue
		case nfp.TokenTypeCurrencyLanguage:
			literal += currencyOf(token)
		case nfp.TokenTypeExponential, nfp.TokenTypeFraction, nfp.TokenTypeCondition:
			return numberFormat{}
		}
	}
	if f.mask == "" {
		return numberFormat{percent: f.percent}
	}
	f.before, f.after = strings.TrimLeft(f.before, " "), strings.TrimRight(literal, " ")
	return f
}

func currencyOf(token nfp.Token) string {
	for _, part := range token.Parts {
		if part.Token.TType == nfp.TokenSubTypeCurrencyString {
			return part.Token.TValue
		}
	}
	return ""
}
