package cli

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"unicode"

	"github.com/ianlancetaylor/demangle"

	"github.com/specopt/specopt/internal/profile"
)

const profileHelp = `specopt profile lists the branches that a training run mispredicted most.

Usage: specopt profile [flags] FILE

Flags:
`

// listProfile is the command "specopt profile".
func listProfile(args []string) error {
	flags := newFlagSet("specopt profile")
	top := flags.Uint("top", 20, "list `n` branches, or all with 0")
	files, err := parseFlags(flags, args, func() {
		fmt.Print(profileHelp)
		printFlags(flags)
	})
	if err != nil {
		return err
	}
	if len(files) != 1 {
		return errors.New("name one profile, as in: specopt profile app.profile")
	}
	p, err := profile.ReadFile(files[0])
	if err != nil {
		return err
	}
	out := bufio.NewWriter(os.Stdout)
	printWorst(out, p.Worst(), *top)
	return out.Flush()
}

func printWorst(w io.Writer, sites []profile.Ranked, top uint) {
	var executions, misses uint64
	for _, s := range sites {
		executions, misses = executions+s.Executions, misses+s.Misses
	}
	fmt.Fprintf(w, "%d sites ran %d times, with %d misses\n\n", len(sites), executions, misses)
	if top != 0 && top < uint(len(sites)) {
		sites = sites[:top]
	}
	fmt.Fprintf(w, "%12s %7s %14s %7s  %s\n", "misses", "missed", "executions", "taken", "site")
	sources := map[string][]string{}
	for _, s := range sites {
		place := s.Unit.Source
		if s.Line != 0 {
			place = fmt.Sprintf("%s:%d:%d", s.File, s.Line, s.Column)
		}
		site := fmt.Sprintf("%s: %s in %s", place, s.Kind, demangle.Filter(s.Function, demangle.NoParams, demangle.NoTemplateParams))
		fmt.Fprintf(w, "%12d %6.1f%% %14d %6.1f%%  %s\n", s.Misses, 100*s.MissRate(), s.Executions, 100*s.TakenRate(), printable(site))
		if line := sourceLine(sources, s); line != "" {
			fmt.Fprintf(w, "%47s%s\n", "| ", printable(line))
		}
	}
}

// sourceLine returns the text of a site's line, or "" if its file is not at hand.
func sourceLine(cache map[string][]string, s profile.Ranked) string {
	path := s.File
	if !filepath.IsAbs(path) {
		path = filepath.Join(s.Unit.Directory, path)
	}
	lines, seen := cache[path]
	if info, err := os.Stat(path); !seen && err == nil && info.Mode().IsRegular() {
		if text, err := os.ReadFile(path); err == nil {
			lines = strings.Split(string(text), "\n")
		}
		cache[path] = lines
	}
	if s.Line == 0 || uint64(s.Line) > uint64(len(lines)) {
		return ""
	}
	return strings.TrimSpace(lines[s.Line-1])
}

// printable keeps text from a file from steering the terminal.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if !unicode.IsPrint(r) {
			return ' '
		}
		return r
	}, text)
}
