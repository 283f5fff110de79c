package branches

import (
	"bytes"
	"fmt"
	"os"

	"github.com/specopt/specopt/internal/build/clang"
	"github.com/specopt/specopt/internal/build/split"
	"github.com/specopt/specopt/internal/build/stage"
	"github.com/specopt/specopt/internal/format/irfile"
	"github.com/specopt/specopt/internal/ir"
	"github.com/specopt/specopt/internal/opt/remark"
	"github.com/specopt/specopt/internal/opt/target"
)

// A compilation is the work on one unit.
type compilation struct {
	*Options
	session  *clang.Session
	measured measurements

	unit       clang.Unit
	arch       *architecture
	conditions *conditions
	late       map[Place]*remark.Decision
}

// A unitResult is the sites of one unit.
type unitResult struct {
	sites           []*Site
	matched, wasLTO bool
	folder          string // of the source
}

func (c *compilation) steps() *split.Compilation {
	return &split.Compilation{Session: c.session, Options: stage.Options{Policy: c.Policy, Workers: c.Workers}}
}

// specoptHasPart reports whether the launcher's own steps run.
func (c *compilation) specoptHasPart() bool { return !c.ClangOnly && c.unit.Common.Optimizes() }

func (c *compilation) analyze(u clang.Unit) (result *unitResult, err error) {
	c.unit, err = c.session.WithLineTables(u)
	if err != nil {
		return nil, err
	}
	translated, err := c.translate()
	if err != nil {
		return nil, err
	}
	specialized, err := c.runEarly(translated)
	if err != nil {
		return nil, err
	}
	optimized, err := c.steps().Optimize(specialized)
	if err != nil {
		return nil, err
	}
	final := optimized
	if c.specoptHasPart() && (c.UseProfile || specialized.Unpredictable) || c.unit.FusesAllFloats() {
		final, c.late, err = c.runLate(optimized, c.UseProfile)
		if err != nil {
			return nil, err
		}
	}
	if err := c.findOutcomes(final); err != nil {
		return nil, err
	}
	if !c.NoAdvice && c.unit.Common.Optimizes() {
		err = c.advise(translated, optimized)
	}
	return &unitResult{sites: c.conditions.sites, matched: c.conditions.matched}, err
}

// translate runs the front end, and notes the conditions.
func (c *compilation) translate() (split.Bitcode, error) {
	b := split.Bitcode{Unit: c.unit, Path: c.session.Temporary(".bc")}
	// The names of the front end's blocks tell an if statement from a loop. The next step drops them.
	named := c.unit
	named.Common = named.Common.Without("-discard-value-names")
	if _, err := c.session.Step(named.FrontEnd(b.Path)); err != nil {
		return b, err
	}
	m, _, err := c.read(b.Path)
	if err != nil {
		return b, err
	}
	c.arch, err = architectureOf(m.Triple)
	if err != nil {
		return b, err
	}
	c.conditions = findConditions(c.locator(m), c.Filter)
	return b, nil
}

// copyOf returns the bitcode in a new file, for a step that works in place.
func (c *compilation) copyOf(b split.Bitcode) (split.Bitcode, error) {
	data, err := os.ReadFile(b.Path)
	if err == nil {
		b.Path, err = c.session.Store(".bc", data)
	}
	return b, err
}

// runEarly runs the early step on a copy of the front end's bitcode.
func (c *compilation) runEarly(b split.Bitcode) (split.Bitcode, error) {
	if !c.specoptHasPart() {
		return b, nil
	}
	b, err := c.copyOf(b)
	if err != nil {
		return b, err
	}
	return c.steps().Specialize(b)
}

// runLate runs the late step on a copy of the optimized bitcode, and returns that with the decisions.
func (c *compilation) runLate(b split.Bitcode, withProfile bool) (split.Bitcode, map[Place]*remark.Decision, error) {
	b, err := c.copyOf(b)
	if err != nil {
		return b, nil, err
	}
	steps, decided := c.steps(), map[Place]*remark.Decision{}
	steps.Decided = func(decisions []remark.Decision) {
		for i := range decisions {
			d := &decisions[i]
			if at := (Place{absolute(d.File, d.Dir, c.unit.Directory()), d.Line, d.Column}); decided[at] == nil || d.Verdict == remark.Applied {
				decided[at] = d
			}
		}
	}
	if withProfile {
		steps.Profile = c.Profile
	}
	return b, decided, steps.Late(b)
}

// findOutcomes gives each site its copies, with their reasons.
func (c *compilation) findOutcomes(b split.Bitcode) error {
	m, version, err := c.read(b.Path)
	if err != nil {
		return err
	}
	a := c.attributor(m)
	e, err := c.newExplainer(a.locator, b.Path)
	if err != nil {
		return err
	}
	a.explain = e.explain
	found, err := c.generateCode(a, b.Unit, version)
	if err != nil {
		return err
	}
	a.explainGone(c.arch.name)
	for _, s := range c.conditions.sites {
		s.copies, s.mergedInto = found.copies[s], found.mergedInto[s]
	}
	return nil
}

func (c *compilation) locator(m *ir.Module) *locator { return newLocator(m, c.unit.Directory()) }

func (c *compilation) attributor(m *ir.Module) *attributor {
	return &attributor{conditions: c.conditions, locator: c.locator(m), machine: target.For(m)}
}

// generateCode runs the back end on the attributor's module, and assigns the result to sites.
func (c *compilation) generateCode(a *attributor, u clang.Unit, version irfile.Version) (findings, error) {
	tags, restore := tagInstructions(a.module)
	path, err := c.write(a.module, version)
	restore()
	if err != nil {
		return findings{}, err
	}
	in, err := c.session.Input(u, path)
	if err != nil {
		return findings{}, err
	}
	u = c.session.Emitting(u, "-S")
	if _, err := c.session.Step(u.BackEnd(in).With("-fno-verbose-asm")); err != nil {
		return findings{}, err
	}
	listing, err := os.ReadFile(u.Output)
	if err != nil {
		return findings{}, err
	}
	a.tags = tags
	return a.attribute(readAssembly(string(listing), a.module, c.arch)), nil
}

func (c *compilation) read(path string) (*ir.Module, irfile.Version, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, 0, err
	}
	version, err := irfile.VersionOf(data)
	if err != nil {
		return nil, 0, err
	}
	if !irfile.CanWrite(version) {
		return nil, 0, fmt.Errorf("the compiler is of LLVM %d, and specopt serves %d to %d", version, irfile.Oldest, irfile.Newest)
	}
	m, err := irfile.Read("clang's bitcode", data, irfile.Options{Workers: c.Workers, NoVerify: true, For: version})
	return m, version, err
}

func (c *compilation) write(m *ir.Module, version irfile.Version) (path string, err error) {
	var data bytes.Buffer
	if err := (irfile.Output{Format: irfile.Bitcode, Workers: c.Workers, Version: version}).Write(&data, m); err != nil {
		return "", err
	}
	return c.session.Store(".bc", data.Bytes())
}
