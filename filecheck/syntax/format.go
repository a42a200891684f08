package syntax

import (
	"math/big"
	"strconv"
	"strings"

	"litscope/internal/source"
)

// Format is how a number is written, such as "%#.8x".
type Format struct {
	Verb      byte // 'u', 'd', 'x' or 'X'; 0 if none was given
	Prefixed  bool // with "0x"
	Precision uint32
}

func (f Format) isHex() bool { return f.Verb|0x20 == 'x' }

// Regex returns an expression that matches any number in the format.
func (f Format) Regex() string {
	start, digits := "", "9"
	switch {
	case f.Verb == 'd':
		start = "-?"
	case f.Verb == 'x':
		digits = "9a-f"
	case f.Verb == 'X':
		digits = "9A-F"
	}
	if f.Prefixed {
		start = "0x"
	}
	if f.Precision == 0 {
		return start + "[0-" + digits + "]+"
	}
	return start + "([1-" + digits + "][0-" + digits + "]*)?[0-" + digits + "]{" + strconv.Itoa(int(f.Precision)) + "}"
}

func (f Format) base() int {
	if f.isHex() {
		return 16
	}
	return 10
}

// Write returns value in the format, or false if the format has no sign and value needs one.
func (f Format) Write(value *big.Int) (string, bool) {
	digits, negative := strings.CutPrefix(value.Text(f.base()), "-")
	if f.Verb == 'X' {
		digits = strings.ToUpper(digits)
	}
	digits = strings.Repeat("0", max(int(f.Precision)-len(digits), 0)) + digits
	switch {
	case negative:
		return "-" + digits, f.Verb == 'd'
	case f.Prefixed:
		return "0x" + digits, true
	}
	return digits, true
}

// Read returns the value of a text that the format matched.
func (f Format) Read(text []byte) *big.Int {
	if f.Prefixed {
		text = text[len("0x"):]
	}
	value, _ := new(big.Int).SetString(string(text), f.base())
	return value
}

// MaxDigits bounds a number in a pattern or an input, since reading one takes quadratic time.
const MaxDigits = 100_000

// maxPrecision bounds the memory that a few bytes of a check file can ask for.
const maxPrecision = 1 << 20

func (p *Pattern) format(part *Part, s source.Span) {
	const malformed = "invalid matching format specification in expression"
	r := reader{p, part, trimEnd(p.text, trimStart(p.text, s))}
	if !r.eat("%") {
		r.failHere(malformed)
	}
	f, afterPercent := &part.Format, r.rest
	f.Prefixed = r.eat("#")
	if r.eat(".") {
		end := digitsEnd(p.text[:r.rest.End], r.rest.Start, 10)
		precision, err := strconv.ParseUint(string(p.text[r.rest.Start:end]), 10, 32)
		if err != nil || precision > maxPrecision {
			r.failHere("invalid precision in format specifier")
			return
		}
		f.Precision, r.rest.Start = uint32(precision), end
	}
	if r.rest.Len() > 0 {
		if f.Verb = p.text[r.rest.Start]; !r.eat("u") && !r.eat("d") && !r.eat("x") && !r.eat("X") {
			r.failHere("invalid format specifier in expression")
		}
	}
	if f.Prefixed && !f.isHex() {
		p.fail(part, afterPercent, "alternate form only supported for hex values")
	}
	if r.more() {
		r.failHere(malformed)
	}
}
