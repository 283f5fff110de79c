package cost

import (
	"fmt"
	"strconv"
)

// MaxSetting is the largest value of a knob.
const MaxSetting = 1<<31 - 1

// Knob is one threshold or switch, with the flag that sets it.
type Knob struct {
	Flag  string
	Value int
	Given bool // the user set it, so it overrides a pass's parameter or a target's default
}

// On reports whether a switch is on.
func (k Knob) On() bool { return k.Value != 0 }

// Policy holds every threshold. Passes read it, and never ask which policy it is.
type Policy struct {
	SpecExec struct{ MaxCost, MaxNotHoisted Knob }

	SimplifyCFG struct{}

	Switch struct{}

	FuncSpec struct{}

	TypePromotion struct{}

	SpecPhis struct{}

	IfConvert struct{}
}

// Control describes one knob of a policy.
type Control struct {
	Knob          *Knob
	Flag          string // empty for a difference between the policies that no flag sets
	IsSwitch      bool
	Default, LLVM int
	Usage         string
}

// Controls lists the knobs of p, with their values under each policy.
func (p *Policy) Controls() []Control {
	const number, onOff = false, true
	return []Control{
		// speculative-execution
		{&p.SpecExec.MaxCost, "spec-exec-max-speculation-cost", number, 7, 7, "most cost to hoist out of one arm"},
		{&p.SpecExec.MaxNotHoisted, "spec-exec-max-not-hoisted", number, 5, 5, "most instructions to leave behind in an arm"},

		// simplifycfg

		// simplifycfg: switches and common code

		// function specialization

		// typepromotion

		// spec-phis

		// if-convert
	}
}

// NewPolicy returns the policy "default", or "llvm", which decides as opt does.
func NewPolicy(name string) (*Policy, error) {
	if name != "default" && name != "llvm" {
		return nil, fmt.Errorf("unknown policy %q: it is default or llvm", name)
	}
	p := new(Policy)
	for _, c := range p.Controls() {
		*c.Knob = Knob{Flag: c.Flag, Value: c.Default}
		if name == "llvm" {
			c.Knob.Value = c.LLVM
		}
	}
	return p, nil
}

// Set turns the knob with the given flag to a value as a user would type it.
func (p *Policy) Set(flag, value string) error {
	for _, c := range p.Controls() {
		if c.Flag == flag && flag != "" {
			n, err := c.parse(value)
			if err != nil {
				return fmt.Errorf("-%s=%s: %w", flag, value, err)
			}
			c.Knob.Value, c.Knob.Given = n, true
			return nil
		}
	}
	return fmt.Errorf("unknown setting -%s", flag)
}

func (c Control) parse(value string) (int, error) {
	if !c.IsSwitch {
		n, err := strconv.ParseUint(value, 10, 64)
		if err != nil {
			return 0, fmt.Errorf("expected a whole number, 0 or more")
		}
		return int(min(n, MaxSetting)), nil
	}
	switch on, err := strconv.ParseBool(value); {
	case err != nil:
		return 0, fmt.Errorf("expected true or false")
	case on:
		return 1, nil
	}
	return 0, nil
}
