// Specopt optimizes LLVM IR, and explains its decisions. Run specopt -help.
package main

import (
	"os"

	"github.com/specopt/specopt/internal/cli"
)

func main() { os.Exit(cli.Main(os.Args[1:])) }
