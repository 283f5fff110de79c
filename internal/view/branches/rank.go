package branches

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/specopt/specopt/internal/profile"
	"github.com/specopt/specopt/internal/view/report"
)

// measurements has the sites of a profile by their place, with only the last element of the
// path, since the tree may have moved since training. Going by places and not by the shape of the
// functions, it also serves a profile that was trained with other flags, or under ThinLTO.
type measurements map[Place][]profile.Ranked

func (p Place) shortened() Place { return Place{filepath.Base(p.Path), p.Line, p.Column} }

func indexProfile(file *profile.File) (measurements, error) {
	if file == nil {
		return nil, nil
	}
	p, err := file.Load()
	if err != nil {
		return nil, err
	}
	index := measurements{}
	for _, r := range p.Worst() {
		at := Place{r.File, int(r.Line), int(r.Column)}.shortened()
		index[at] = append(index[at], r)
	}
	return index, nil
}

func (m measurements) has(at Place) bool { return m[at.shortened()] != nil }

// combine makes one list of the sites of all units.
func combine(units []*unitResult, measured measurements, opts *Options) *Result {
	result := &Result{}
	for _, u := range units {
		result.Folders = append(result.Folders, u.folder)
	}
	result.Folders = slices.Compact(slices.Sorted(slices.Values(result.Folders)))
	sites := mergeUnits(units)
	sites = append(sites, indirectSites(sites, measured)...)
	if stale := addCounts(sites, measured); stale != "" {
		opts.Warn(stale)
	}
	spokenFor := mergedParts(sites)
	for _, s := range sites {
		result.Cycles += s.Cycles
		if s := s.narrowed(opts.Filter); s != nil && !spokenFor[s.Place] {
			result.Sites = append(result.Sites, s)
		}
	}
	result.Matched = len(result.Sites) > 0 || slices.ContainsFunc(units, func(u *unitResult) bool { return u.matched })

	// The user's own files come before the system's headers.
	isSystem := func(s *Site) int { return map[bool]int{true: 1}[strings.HasPrefix(s.Path, "/usr/")] }
	slices.SortStableFunc(result.Sites, func(a, b *Site) int {
		return cmp.Or(cmp.Compare(b.Cycles, a.Cycles), isSystem(a)-isSystem(b), cmp.Compare(a.Path, b.Path), a.Line-b.Line, a.Column-b.Column)
	})
	return result
}

// mergedParts returns the places of the parts of conditions that have no code of their own while another
// part on their line has. To call such a part gone would mislead, since that code most often tests it too.
func mergedParts(sites []*Site) map[Place]bool {
	type partsOnLine struct {
		first Place
		line  int
	}
	hasCode, merged := map[partsOnLine]bool{}, map[Place]bool{}
	for _, s := range sites {
		if len(s.copies) > 0 && s.firstPart != nil {
			hasCode[partsOnLine{s.firstPart.Place, s.Line}] = true
		}
	}
	for _, s := range sites {
		if len(s.copies) == 0 && hasCode[partsOnLine{s.firstPart.Place, s.Line}] {
			merged[s.Place] = true
		}
	}
	return merged
}

// mergeUnits counts the copies of a header's site together.
func mergeUnits(units []*unitResult) (sites []*Site) {
	at := map[Place]*Site{}
	for _, u := range units {
		for _, s := range u.sites {
			first := at[s.Place]
			switch {
			case !s.isSource && len(s.copies) == 0: // Only a trial had a jump here.
			case first == nil || s.Line == 0:
				at[s.Place] = s
				sites = append(sites, s)
			default:
				first.absorb(s)
			}
		}
	}
	for _, s := range sites {
		if s.mergedInto != nil {
			s.mergedInto = at[s.mergedInto.Place]
		}
	}
	return sites
}

// absorb adds to s the same site of another unit.
func (s *Site) absorb(other *Site) {
	// Advice must have worked in each unit that has a jump.
	if s.Count(Jump) == 0 {
		s.Advice = other.Advice
	} else if other.Count(Jump) > 0 {
		s.Advice = slices.DeleteFunc(s.Advice, func(advice string) bool { return !slices.Contains(other.Advice, advice) })
	}
	known := map[string]bool{}
	for _, c := range s.copies {
		known[c.host()] = c.isShared
	}
	for _, c := range other.copies {
		if !c.isShared || !known[c.host()] {
			s.copies = append(s.copies, c)
		}
	}
	if s.mergedInto == nil && other.mergedInto != nil {
		s.mergedInto, s.whyGone = other.mergedInto, other.whyGone
	}
}

func isIndirect(k profile.Kind) bool { return k == profile.IndirectCall || k == profile.IndirectBranch }

// indirectSites returns sites for the profile's indirect calls and branches in the files of the others.
// They are no conditions, but an interpreter loses most of its cycles in them.
func indirectSites(others []*Site, measured measurements) (sites []*Site) {
	paths, penalty := map[string]string{}, 0
	for _, s := range others {
		paths[filepath.Base(s.Path)] = s.Path
		for _, c := range s.copies {
			penalty = max(penalty, c.penalty)
		}
	}
	for at, entries := range measured {
		i := slices.IndexFunc(entries, func(r profile.Ranked) bool { return isIndirect(r.Kind) && r.Misses > 0 })
		if i < 0 || paths[at.Path] == "" {
			continue
		}
		r, at := entries[i], Place{paths[at.Path], at.Line, at.Column}
		s := &Site{Place: at, Function: cmp.Or(r.Inlined, r.Function), isIndirect: true}
		reason := Reason{Stage: Source, Text: "it is an " + r.Kind.String() + ", whose target the processor has to predict"}
		s.copies = []instance{{outcome: Jump, within: []string{s.Function, r.Function}, penalty: penalty, reason: reason}}
		sites = append(sites, s)
	}
	return sites
}

// addCounts gives the sites their counts and lost cycles. It returns a warning if the profile does not fit.
func addCounts(sites []*Site, measured measurements) (warning string) {
	if measured == nil {
		return ""
	}
	at, files := map[Place][]*Site{}, map[string]bool{}
	for _, s := range sites {
		at[s.shortened()], files[s.shortened().Path] = append(at[s.shortened()], s), true
	}
	var placed, unplaced uint64
	for place, entries := range measured {
		for _, r := range entries {
			candidates := slices.DeleteFunc(slices.Clone(at[place]), func(s *Site) bool { return s.isIndirect != isIndirect(r.Kind) })
			if len(candidates) > 0 {
				path := absolute(r.File, r.Directory)
				slices.MaxFunc(candidates, func(a, b *Site) int { return commonSuffix(a.Path, path) - commonSuffix(b.Path, path) }).addCounts(r)
				placed += r.Misses
			} else if files[place.Path] && place.Column != 0 {
				unplaced += r.Misses
			}
		}
	}
	switch {
	case unplaced > placed/2:
		return fmt.Sprintf("%d%% of the profile's misses in these files are where they have no condition; if they have changed, train again", 100*unplaced/(placed+unplaced))
	case placed == 0:
		return "the profile has no miss in these files"
	}
	return ""
}

func commonSuffix(a, b string) (n int) {
	for n < min(len(a), len(b)) && a[len(a)-1-n] == b[len(b)-1-n] {
		n++
	}
	return n
}

// addCounts adds what a profile measured in one function. The misses cost cycles only if there is a jump in that function.
func (s *Site) addCounts(r profile.Ranked) {
	if s.Count(Jump) == 0 && s.mergedInto != nil {
		// The line table puts this condition's jump there, and so would a sampling profiler.
		s, r.Executions = s.mergedInto, 0
	}
	s.Executions += r.Executions
	s.Misses += r.Misses
	copies := slices.DeleteFunc(slices.Clone(s.copies), func(c instance) bool { return c.host() != r.Function })
	if len(copies) == 0 {
		copies = s.copies
	}
	if i := slices.IndexFunc(copies, func(c instance) bool { return c.outcome == Jump }); i >= 0 {
		s.Cycles += float64(r.Misses) * float64(copies[i].penalty)
	}
}

// narrowed returns the site with the copies that the filter takes, or nil if it does not take the site.
// A function has its own sites wherever they were inlined, and the copies of others that were inlined into it.
func (s *Site) narrowed(filter *report.Filter) *Site {
	if !filter.TakesLine("", s.Path, s.Line) {
		return nil
	}
	narrow := *s
	narrow.copies = slices.DeleteFunc(slices.Clone(s.copies), func(c instance) bool { return !slices.ContainsFunc(c.within, filter.TakesFunction) })
	if len(narrow.copies) == 0 && (len(s.copies) > 0 || !filter.TakesFunction(s.Function)) {
		return nil
	}
	isTaken := func(r Reason) bool {
		return r.Pass != "" && filter.TakesVerdict(r.Pass, r.Verdict)
	}
	if filter.HasVerdicts() && !slices.ContainsFunc(narrow.Reasons(), isTaken) {
		return nil
	}
	return &narrow
}
