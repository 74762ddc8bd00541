package table

import (
	"cmp"
	"math"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"

	"github.com/lode/lode"
	"github.com/lode/lode/internal/app/lazy"
)

// evaluation reads one formula from left to right, and works it out as it goes.
type evaluation struct {
	*calculator
	at   cell
	text string
	// next is the offset of what is yet to be read, and terms are those from there on.
	next  int
	terms []term
	// isStuck marks syntax that it does not know.
	isStuck bool
}

func (c *calculator) evaluate(at cell, f formula) operand {
	e := &evaluation{calculator: c, at: at, text: f.text, terms: termsOf(f.text)}
	result := e.binary(0)
	if result.isEmpty {
		result.value = lode.Number(0)
	} else if result.value.IsNumber() {
		result.value = lode.Number(fifteenDigits(result.value.Float()))
	}
	if e.skip(""); e.isStuck || e.next < len(e.text) {
		return operand{}
	}
	result.known = result.known && f.array == ""
	return result
}

// skip passes over spaces, and then over the given text if it comes next.
func (e *evaluation) skip(text string) bool {
	e.next = len(e.text) - len(strings.TrimLeft(e.text[e.next:], " \r\n"))
	found := strings.HasPrefix(e.text[e.next:], text)
	if found {
		e.next += len(text)
	}
	return found
}

// operators go from the loosest to the tightest. All group to the left, and a sign binds tighter still, so -2^2 is 4.
var operators = [][]string{{"<=", ">=", "<>", "<", ">", "="}, {"&"}, {"+", "-"}, {"*", "/"}, {"^"}}

func (e *evaluation) binary(level int) operand {
	if level == len(operators) {
		return e.unary()
	}
	left := e.binary(level + 1)
	for i := 0; i < len(operators[level]) && !e.isStuck; i++ {
		if operator := operators[level][i]; e.skip(operator) {
			left, i = combine(operator, left, e.binary(level+1)), -1
		}
	}
	return left
}

func (e *evaluation) unary() operand {
	e.depth++
	defer func() { e.depth-- }()
	switch e.isStuck = e.isStuck || e.depth > deepestChain; {
	case e.isStuck:
		return operand{}
	case e.skip("-"):
		return combine("*", knownAs(lode.Number(-1)), e.unary())
	case e.skip("+"):
		return e.unary()
	}
	o := e.primary()
	for e.skip("%") {
		o = combine("/", o, knownAs(lode.Number(100)))
	}
	return o
}

var literalPattern = lazy.Pattern(`^(?:"(?:[^"]|"")*"|(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?|(?i:true|false)|#[A-Z/0]+[!?]?|\{[^}]*\})`)

func (e *evaluation) primary() operand {
	if e.skip("(") {
		o := e.binary(0)
		e.isStuck = e.isStuck || !e.skip(")")
		return o
	}
	if len(e.terms) > 0 && e.terms[0].start == e.next {
		t := e.terms[0]
		if e.next, e.terms = t.end, e.terms[1:]; t.isCall {
			return e.call(t.function(), e.arguments())
		}
		return e.reference(t)
	}
	literal := literalPattern().FindString(e.text[e.next:])
	e.next += len(literal)
	number, notNumber := strconv.ParseFloat(literal, 64)
	switch {
	case literal == "" || literal[0] == '{':
		e.isStuck = e.isStuck || literal == ""
		return operand{}
	case literal[0] == '"':
		return knownAs(lode.Text(strings.ReplaceAll(literal[1:len(literal)-1], `""`, `"`)))
	case notNumber == nil:
		return knownAs(lode.Number(number))
	case strings.EqualFold(literal, "true") || strings.EqualFold(literal, "false"):
		return knownAs(lode.Bool(strings.EqualFold(literal, "true")))
	default:
		return operand{value: lode.Text(literal), known: literal[0] == '#'}
	}
}

func (e *evaluation) arguments() (arguments []operand) {
	for !e.isStuck && !e.skip(")") {
		e.isStuck = len(arguments) > 0 && !e.skip(",")
		if e.skip(""); strings.IndexAny(e.text[e.next:], ",)") == 0 {
			arguments = append(arguments, operand{value: blank, known: true, isEmpty: true})
		} else {
			arguments = append(arguments, e.binary(0))
		}
	}
	return arguments
}

func (e *evaluation) reference(t term) (o operand) {
	s, a, ok := e.resolve(e.at.sheet, e.at.place, t)
	if !ok {
		return o
	}
	r := &cellRange{s, a, t.followsRow() || s == e.at.sheet && a.top == e.at.row && a.bottom == e.at.row}
	if a.size() == 1 {
		o = e.input(e.at.sheet, cell{s, place{a.left, a.top}}, r.followsRow)
	}
	o.cells = r
	return o
}

// sourcesOf returns an unknown value that comes from all of some operands. A lack that the formula does not provide for outranks one that it does.
func sourcesOf(operands ...operand) (o operand) {
	for _, part := range operands {
		if part.lack != nil && (o.lack == nil || o.lack.isForeseen && !part.lack.isForeseen || o.lack.word == "" && part.lack.word != "") {
			o.lack = part.lack
		}
		o.isReading = o.isReading || part.isReading
	}
	return o
}

func (o operand) foreseen() operand {
	if o.lack != nil {
		o.lack = &lack{o.lack.cause, o.lack.word, true}
	}
	return o
}

func (o operand) with(value lode.Value) operand {
	if value.IsNumber() && (math.IsNaN(value.Float()) || math.IsInf(value.Float(), 0)) {
		value = lode.Text("#NUM!")
	}
	o.value, o.known, o.isEmpty, o.cells = value, len(value.String()) <= excelize.TotalCellChars, false, nil
	return o
}

// asNumbers converts operands for arithmetic. If it cannot, it gives o the error that results, or leaves it unknown.
func (o *operand) asNumbers(operands ...operand) (numbers []float64, ok bool) {
	for _, part := range operands {
		text := part.value.String()
		number, err := strconv.ParseFloat(text, 64)
		switch {
		case !part.known:
			return nil, false
		case part.isError():
			*o = o.with(part.value)
			return nil, false
		case part.isEmpty || part.value != lode.Text(text):
			number = part.value.Float()
		case !strings.ContainsAny(text, "0123456789"):
			*o = o.with(lode.Text("#VALUE!"))
			return nil, false
		case err != nil: // What becomes of "5 %" depends on the program and its language.
			return nil, false
		}
		numbers = append(numbers, number)
	}
	return numbers, true
}

func combine(operator string, a, b operand) operand {
	o := sourcesOf(a, b)
	switch {
	case operator == "+" && a.isTerm && b.isTerm: // One of two crops is enough.
		if o.isTerm = true; o.isReading && o.lack != nil && o.lack.word == "" {
			o.lack = nil
		}
	case (operator == "+" || operator == "-") && o.isReading && o.lack != nil && o.lack.isForeseen:
		o.lack = nil
	}
	if strings.ContainsAny(operator, "<=>&") {
		return combineAny(operator, o, a, b)
	}
	x, ok := o.asNumbers(a, b)
	switch {
	case !ok:
		return o
	case operator == "/" && x[1] == 0:
		return o.with(lode.Text("#DIV/0!"))
	case operator == "^":
		return o.with(lode.Number(math.Pow(x[0], x[1])))
	case operator == "+":
		return o.with(lode.Number(x[0] + x[1]))
	case operator == "-":
		return o.with(lode.Number(x[0] - x[1]))
	case operator == "*":
		return o.with(lode.Number(x[0]*x[1] + 0))
	default:
		return o.with(lode.Number(x[0] / x[1]))
	}
}

// combineAny applies the operators that take texts too.
func combineAny(operator string, o, a, b operand) operand {
	isText := func(x operand) bool { return x.known && x.cells == nil && x.value == lode.Text(x.value.String()) }
	if operator == "&" || isText(a) || isText(b) { // It tests for a blank or a word, or makes a label.
		o = o.foreseen()
	}
	switch {
	case !a.known || !b.known:
		return o
	case a.isError():
		return o.with(a.value)
	case b.isError():
		return o.with(b.value)
	case operator == "&":
		return o.with(lode.Text(shownText(a.value) + shownText(b.value)))
	}
	return o.with(lode.Bool(strings.Contains(operator, []string{"<", "=", ">"}[compareOperands(a, b)+1])))
}

// fifteenDigits are all that a spreadsheet shows or compares.
func fifteenDigits(number float64) float64 {
	number, _ = strconv.ParseFloat(strconv.FormatFloat(number, 'g', 15, 64), 64)
	return number
}

func shownText(value lode.Value) string {
	if value.IsNumber() {
		return formatNumber(fifteenDigits(value.Float()))
	} else if value == lode.Bool(value.Bool()) {
		return strings.ToUpper(value.String())
	}
	return value.String()
}

// compareOperands puts numbers before texts, whose case does not count. An empty cell equals both 0 and the empty text.
func compareOperands(a, b operand) int {
	isText := func(x, other operand) bool {
		return x.value == lode.Text(x.value.String()) && (!x.isEmpty || other.value == lode.Text(other.value.String()))
	}
	if isText(a, b) && isText(b, a) {
		return strings.Compare(strings.ToLower(a.value.String()), strings.ToLower(b.value.String()))
	}
	if a.value == b.value {
		return 0
	}
	return cmp.Or(cmp.Compare(btoi(isText(a, b)), btoi(isText(b, a))), cmp.Compare(fifteenDigits(a.value.Float()), fifteenDigits(b.value.Float())))
}
