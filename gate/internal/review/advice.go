package review

import (
	"fmt"
	"strings"

	"github.com/shgate/shgate/gate/config"
	"github.com/shgate/shgate/gate/quote"
)

const closingLines = `A reviewer must end its report with two lines of their own: "` + reviewedLabel + ` <sha>" and "` + verdictLabel + " " + approval + `".`

// How says how to get a review done.
func How(r config.Review) string { return step(r) + " " + closingLines }

func step(r config.Review) string {
	if r.How == "" {
		return "Run the " + r.Name + " subagent on the commit."
	}
	return "For " + r.Name + ": " + strings.TrimSuffix(strings.TrimSpace(r.How), ".") + "."
}

// Advice says what to do about the reviews that a commit lacks. The commit is ""
// for HEAD.
func Advice(lacks []config.Review, commit string) string {
	option := ""
	if commit != "" {
		option = fmt.Sprintf(" --commit %.12s", commit)
	}
	var sentences, skippable []string
	for _, r := range lacks {
		sentences = append(sentences, step(r))
		if r.Skippable {
			skippable = append(skippable, quote.Word(r.Name))
		} else {
			sentences = append(sentences, "The "+r.Name+" review cannot be skipped.")
		}
	}
	sentences = append(sentences, closingLines, "To see what is missing: shgate review status"+option+".")
	if len(skippable) > 1 {
		skippable = []string{"NAME"}
	}
	for _, name := range skippable {
		sentences = append(sentences, "If a review cannot apply: shgate review skip "+name+option+" --reason TEXT.")
	}
	return strings.Join(sentences, " ")
}

// Definition returns the text of a subagent that does a review: one line that
// tells the main agent when to use it, and its instructions in Markdown.
func Definition(r config.Review) (description, instructions string) {
	return "Does the " + r.Name + " review of the commit at HEAD. Use it once the work is committed, when shgate asks for that review.",
		`You do the ` + r.Name + ` review of a branch. Change no file, and make no commit.

1. Run ` + "`git rev-parse HEAD`" + `. That is the commit under review, and HEAD must stay on it.
2. Read what the branch changes since it left its base branch, and the code around those changes.
3. Look for wrong behaviour, lost data, leaked secrets, missing tests, and anything that the change claims but does not do.
4. Report each finding with its file and line, the worst first.

End your report with these two lines, each on a line of its own and with nothing after them:

` + reviewedLabel + ` <the commit's id>
` + verdictLabel + " " + approval + `

If anything must change first, the last line is ` + "`" + verdictLabel + " iterate`" + ` instead.
`
}
