package specopt_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"log"
	"math/bits"
	"strings"

	"github.com/specopt/specopt"
)

const scale = `
define i32 @scale(i1 %c, i32 %x) {
entry:
  br i1 %c, label %then, label %join
then:
  %y = mul i32 %x, 8
  br label %join
join:
  %r = phi i32 [ %y, %then ], [ %x, %entry ]
  ret i32 %r
}`

func read(source string) *specopt.Module {
	m, err := specopt.Read("scale.ll", strings.NewReader(source))
	if err != nil {
		log.Fatal(err)
	}
	return m
}

// Text goes in and bitcode comes out. Bad input gives an error with a position.
func ExampleRead() {
	var bitcode bytes.Buffer
	if err := read(scale).WriteBitcode(&bitcode); err != nil {
		log.Fatal(err)
	}
	m, err := specopt.Read("scale.bc", &bitcode)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("verified:", m.Verify() == nil)

	_, err = specopt.Read("bad.ll", strings.NewReader(strings.Replace(scale, "mul", "mull", 1)))
	if bad, ok := errors.AsType[*specopt.Error](err); ok {
		fmt.Println(bad.File, bad.Line, bad.Column)
	}
	// Output:
	// verified: true
	// bad.ll 6 8
}

// Walk a function, and change a constant.
func ExampleFunction_Instructions() {
	m := read(scale)
	f, _ := m.Function("scale")
	for v := range f.Instructions() {
		if v.Op() == "mul" {
			v.SetOperand(1, m.Int(v.Type(), 10))
			fmt.Println(v, "in", v.Block().Name(), "is used by", v.Users())
		}
	}
	// Output:
	// %y = mul i32 %x, 10 in then is used by [%r = phi i32 [ %y, %then ], [ %x, %entry ]]
}

// Build a function as a compiler's back end would.
func ExampleNewModule() {
	m := specopt.NewModule("abs", "x86_64-unknown-linux-gnu")
	i32 := m.IntType(32)
	f := m.NewFunction("abs", m.FuncType(i32, []specopt.Type{i32}, false), specopt.External)
	entry, negative, done := f.NewBlock("entry"), f.NewBlock("negative"), f.NewBlock("done")
	x, zero := f.Args()[0], m.Int(i32, 0)

	b := specopt.AtEnd(entry)
	b.Branch(b.Compare("slt", x, zero), negative, done)

	b = specopt.AtEnd(negative)
	negated := b.Binary("sub", zero, x)
	b.Jump(done)

	b = specopt.AtEnd(done)
	result := b.Phi(i32)
	result.AddIncoming(x, entry)
	result.AddIncoming(negated, negative)
	b.Return(result)

	if err := m.Optimize(context.Background(), "standard", specopt.Options{}); err != nil {
		log.Fatal(err)
	}
	for v := range f.Instructions() {
		fmt.Println(v.Op())
	}
	// Output:
	// icmp
	// sub
	// select
	// ret
}

// Run a pass of one's own beside specopt's, and hear the decisions.
func ExampleModule_Optimize() {
	m := read(scale)
	shifts := func(f specopt.Function) error {
		for v := range f.Instructions() {
			if v.Op() != "mul" {
				continue
			}
			if n, ok := v.Operands()[1].Int(); ok && n > 0 && n&(n-1) == 0 {
				amount := m.Int(v.Type(), int64(bits.TrailingZeros64(uint64(n))))
				v.ReplaceUses(specopt.Before(v).Binary("shl", v.Operands()[0], amount))
				v.Erase()
			}
		}
		return nil
	}
	err := m.Optimize(context.Background(), "shifts,speculative-execution", specopt.Options{
		Passes:     map[string]specopt.Pass{"shifts": shifts},
		Thresholds: map[string]int{"spec-exec-max-speculation-cost": 0},
		Decided: func(d specopt.Decision) {
			fmt.Println(d.Pass, d.Verdict, d.Sums[0].Items, d.Reversal)
		},
	})
	if err != nil {
		log.Fatal(err)
	}
	// Output:
	// speculative-execution cost [{shl i32 1}] map[spec-exec-max-speculation-cost:1]
}

// A cancelled run stops early, and leaves a valid module.
func ExampleModule_Optimize_cancel() {
	m := read(scale)
	ctx, cancel := context.WithCancel(context.Background())
	cancel()
	fmt.Println(m.Optimize(ctx, "standard", specopt.Options{}))
	fmt.Println("verified:", m.Verify() == nil)
	// Output:
	// context canceled
	// verified: true
}
