package table

import (
	"fmt"
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/specopt/specopt/internal/intrinsic"
)

// A Layer is the part of a target's text that applies to machines with some features.
type Layer struct {
	Needs []string // the features
	Flags []string // what makes opt take on such a machine
	Rows  string
}

// Layers splits a target's text. What comes before the first layer is a comment.
func Layers(text string) iter.Seq[Layer] {
	return func(yield func(Layer) bool) {
		_, rest, more := strings.Cut(text, "\n[")
		for more {
			var layer string
			layer, rest, more = strings.Cut(rest, "[")
			head, rows, _ := strings.Cut(layer, "\n")
			needs, flags, _ := strings.Cut(head, "]")
			if !yield(Layer{strings.Fields(needs), strings.Fields(flags), rows}) {
				return
			}
		}
	}
}

// Parse returns the costs of the machine whose features has reports.
func Parse(text string, has func(feature string) bool) (*Table, error) {
	p := parser{Table: New(), ops: make(map[string]Op, 1024), changed: map[uint16]uint16{}}
	for layer := range Layers(text) {
		if slices.ContainsFunc(layer.Needs, func(f string) bool { return !has(f) }) {
			continue
		}
		for line := range strings.Lines(layer.Rows) {
			if line = strings.TrimSpace(line); line == "" {
				continue
			}
			if err := p.line(line); err != nil {
				return nil, fmt.Errorf("cost table, in %q: %w", line, err)
			}
		}
	}
	return p.Table, nil
}

type parser struct {
	*Table
	ops     map[string]Op     // the names seen so far
	changed map[uint16]uint16 // what the current line has made of each row
}

func (p *parser) line(line string) error {
	names, cells, _ := strings.Cut(line, " = ")
	elemName, names, _ := strings.Cut(names, " ")
	elem := None
	for elem.String() != elemName {
		if elem++; elem == NumElems {
			return fmt.Errorf("no type is named %s", elemName)
		}
	}
	change, err := parseCells(cells, p.rows[0])
	if err != nil {
		return err
	}
	clear(p.changed)
	for name := range strings.SplitSeq(names, " ") {
		op, err := p.op(name)
		if err != nil {
			return err
		}
		// Operations that shared a row before go on sharing one.
		at := &p.index[op][elem]
		if _, ok := p.changed[*at]; !ok {
			merged := p.rows[*at]
			for s, c := range change {
				if c.Measured() {
					merged[s] = c
				}
			}
			p.changed[*at] = uint16(len(p.rows))
			p.rows = append(p.rows, merged)
		}
		*at = p.changed[*at]
	}
	return nil
}

func (p *parser) op(name string) (Op, error) {
	if op, ok := p.ops[name]; ok {
		return op, nil
	}
	base, formName, _ := strings.Cut(name, ":")
	var op Op
	if id := intrinsic.Lookup(base); id != intrinsic.None {
		op = p.AddIntrinsic(id)
	} else if i := slices.Index(opNames[:], base); i >= 0 {
		op = Op(i) << formBits
	} else {
		return 0, fmt.Errorf("no operation is named %s", base)
	}
	form := slices.Index(op.formNames(), formName)
	if form < 0 {
		return 0, fmt.Errorf("%s has no form %q", base, formName)
	}
	op = op.With(Form(form))
	p.ops[name] = op
	return op, nil
}

// parseCells returns cells with those that text sets.
func parseCells(text string, cells row) (row, error) {
	s := Scalar
	for field := range strings.SplitSeq(text, " ") {
		if s == NumShapes {
			return cells, fmt.Errorf("more than %d cells", NumShapes)
		}
		if field != "." {
			var err error
			if cells[s], err = parseCell(field); err != nil {
				return cells, err
			}
		}
		s++
	}
	return cells, nil
}

func parseCell(text string) (c Cell, err error) {
	for k := range c {
		if k > 0 && text == "" {
			c[k] = c[k-1]
			continue
		}
		var number string
		if number, text, _ = strings.Cut(text, "/"); number == "x" {
			c[k] = Invalid
			continue
		}
		n, err := strconv.ParseUint(number, 10, 16)
		if err != nil {
			return c, err
		}
		c[k] = uint16(n)
	}
	return c, nil
}

// String returns c as a table spells it.
func (c Cell) String() string {
	if !c.Measured() {
		return "."
	}
	var parts []string
	for _, n := range c {
		if n == Invalid {
			parts = append(parts, "x")
		} else {
			parts = append(parts, strconv.Itoa(int(n)))
		}
	}
	if c == (Cell{c[0], c[0], c[0], c[0]}) {
		return parts[0]
	}
	return strings.Join(parts, "/")
}
