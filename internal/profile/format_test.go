package profile

import (
	"bytes"
	"encoding/binary"
	"reflect"
	"strings"
	"testing"
)

// encode writes units as docs/profile.md describes them, independently of the runtime.
func encode(units ...Unit) []byte {
	word := binary.LittleEndian.AppendUint64
	var body []byte
	for _, u := range units {
		var counts []byte
		for _, f := range u.Functions {
			for _, s := range f.Sites {
				counts = word(word(word(counts, s.Executions), s.Taken), s.Misses)
			}
		}
		d := u.describe()
		body = word(word(word(word(body, identity(d)), 0), uint64(len(d))), uint64(len(counts)/countsSize))
		body = append(append(body, d...), counts...)
	}
	header := word(word([]byte(magic), version), uint64(headerSize+len(body)))
	return append(append(header, make([]byte, 8*buckets)...), body...)
}

func sample() []Unit {
	site := func(line uint32, misses uint64) Site {
		return Site{Branch, "dir/ü.h", line, 7, Counts{1000, 400, misses}}
	}
	return []Unit{
		{"src/a.c", "/build", []Function{
			{"inline", false, 1, []Site{site(1, 10)}},
			{"helper", true, 2, []Site{site(2, 20), {Kind: Select, Counts: Counts{5, 5, 1}}}},
		}},
		{"src/b.c", "/build", []Function{
			{"inline", false, 1, []Site{site(1, 30)}},
			{"helper", true, 3, []Site{site(3, 35), {Kind: Operand}}},
		}},
	}
}

func TestReadGivesBackTheUnits(t *testing.T) {
	// What lies past the stated length is a record whose writer was killed.
	p, err := Read(bytes.NewReader(append(encode(sample()...), "unfinished"...)))
	if err != nil {
		t.Fatal(err)
	}
	if !reflect.DeepEqual(p.Units, sample()) {
		t.Errorf("got %+v", p.Units)
	}
}

func TestEveryCutIsAnError(t *testing.T) {
	data := encode(sample()...)
	for n := 1; n < len(data); n++ {
		if _, err := Read(bytes.NewReader(data[:n])); err == nil || !strings.Contains(err.Error(), "cut short") {
			t.Fatalf("cut at %d: %v", n, err)
		}
	}
}

func TestBadFiles(t *testing.T) {
	change := func(at int, b byte) string {
		data := encode(sample()...)
		data[(at+len(data))%len(data)] = b
		return string(data)
	}
	for _, c := range []struct{ data, want string }{
		{"", "empty"},
		{"int main() {}\n", "not a specopt profile"},
		{"\xfflprofi\x81....", "-fprofile-use"},
		{"\x81rforpl\xff....", "-fprofile-use"},
		{change(8, 2), "version 2"},
		{change(23, 0xff), "damaged in its header"},
		{change(headerSize+recordHeadSize+2, 'X'), "damaged in the record at byte 2072"},
		{change(headerSize+23, 0x7f), "damaged"}, // a description larger than the file
		{change(-1, 1), "damaged"},               // more misses than executions
	} {
		if _, err := Read(strings.NewReader(c.data)); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %q", err, c.want)
		}
	}
}

func TestLookup(t *testing.T) {
	p := New(sample())
	for _, c := range []struct {
		why, source string
		f           Function
		match       Match
		misses      uint64
	}{
		{"copies add up", "c.c", Function{"inline", false, 1, make([]Site, 1)}, Same, 40},
		{"own file", "src/b.c", Function{"helper", true, 3, make([]Site, 2)}, Same, 35},
		{"built from elsewhere", "../src/a.c", Function{"helper", true, 2, make([]Site, 2)}, Same, 20},
		{"edited", "src/a.c", Function{"helper", true, 3, make([]Site, 2)}, Changed, 0},
		{"namesake in a new file", "c.c", Function{"helper", true, 9, make([]Site, 2)}, Unknown, 0},
		{"edited and moved", "c.c", Function{"inline", false, 9, make([]Site, 1)}, Changed, 0},
		{"edited to have no sites", "src/a.c", Function{"inline", false, 9, nil}, Changed, 0},
		{"namesake without sites", "c.c", Function{"inline", false, 9, nil}, Unknown, 0},
	} {
		counts, match := p.Lookup(c.source, c.f)
		if match != c.match || (match == Same) != (counts != nil) || counts != nil && counts[0].Misses != c.misses {
			t.Errorf("%s: got %v, %v", c.why, counts, match)
		}
	}
}

func TestWorstJoinsCopiesAndSkipsWhatNeverRan(t *testing.T) {
	var misses []uint64
	for _, r := range New(sample()).Worst() {
		misses = append(misses, r.Misses)
	}
	if want := []uint64{40, 35, 20, 1}; !reflect.DeepEqual(misses, want) {
		t.Errorf("got %v, want %v", misses, want)
	}
}

func FuzzRead(f *testing.F) {
	f.Add(encode(sample()...))
	f.Add(encode())
	f.Add(sample()[0].describe())
	f.Fuzz(func(t *testing.T, data []byte) {
		// A record's hash shields its description from the fuzzer, so that is also fed directly.
		d := decoder{data: data}
		if u := d.unit(); !d.failed {
			data = encode(u)
			if p, err := Read(bytes.NewReader(data)); err != nil || !reflect.DeepEqual(p.Units, []Unit{u}) {
				t.Fatalf("%+v does not survive a round trip: %v", u, err)
			}
		}
		p, err := Read(bytes.NewReader(data))
		if err != nil {
			return
		}
		for _, r := range p.Worst() {
			if r.MissRate() > 1 || r.TakenRate() > 1 {
				t.Fatalf("impossible counts %+v", r.Counts)
			}
		}
	})
}
