package cli

import (
	"bufio"
	"flag"
	"fmt"
	"os"
	"regexp"

	"github.com/specopt/specopt/internal/pipeline"
	"github.com/specopt/specopt/internal/remark"
)

// remarkFlags are opt's ways to hear of decisions.
type remarkFlags struct{ made, missed *regexp.Regexp }

func (r *remarkFlags) register(flags *flag.FlagSet) {
	regexpFlag(flags, &r.made, "pass-remarks", "print the transformations of the passes that match `regex`")
	regexpFlag(flags, &r.missed, "pass-remarks-missed", "print the refusals of the passes that match `regex`")
}

// listen asks for the decisions, if any flag wants them.
func (r *remarkFlags) listen(options *pipeline.Options) {
	if r.made != nil || r.missed != nil {
		options.Decided = r.print
	}
}

func (r *remarkFlags) print(decisions []remark.Decision) {
	out := bufio.NewWriter(os.Stderr)
	defer out.Flush()
	for i := range decisions {
		d, wanted := &decisions[i], r.missed
		if d.Verdict == remark.Applied {
			wanted = r.made
		}
		if wanted != nil && wanted.MatchString(d.Pass) {
			fmt.Fprintf(out, "remark: %s: %s\n", d.Place(), d.Message())
		}
	}
}
