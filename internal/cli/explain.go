package cli

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"slices"
	"strings"

	"github.com/urfave/cli/v3"
	"golang.org/x/term"

	"github.com/qualitygate/qualitygate/internal/report"
	"github.com/qualitygate/qualitygate/internal/report/help"
	"github.com/qualitygate/qualitygate/internal/rule"
	"github.com/qualitygate/qualitygate/internal/sys/spelling"
)

func explainCommand() *cli.Command {
	return &cli.Command{
		Name:      "explain",
		Usage:     "print a rule's page, or list the rules",
		ArgsUsage: "[RULE | GROUP]",
		Description: `A page says what the rule reports and why, and lists its options. It is laid out
for a terminal, and is Markdown anywhere else.

Examples:
  qualitygate explain               every rule, in one line each
  qualitygate explain complexity
  qualitygate explain SA4006        the rules of staticcheck and vet too
  qualitygate explain vet           the rules of one group`,
		ShellComplete: func(context.Context, *cli.Command) { fmt.Println(strings.Join(topics(), "\n")) },
		Action: func(_ context.Context, cmd *cli.Command) error {
			if cmd.NArg() > 1 {
				return errors.New("explain takes one rule or group")
			}
			text, err := explain(cmd.Args().First())
			if err == nil {
				_, err = fmt.Print(text)
			}
			return err
		},
	}
}

func explain(topic string) (string, error) {
	const widest = 100
	bold := report.StyleFor(os.Stdout).Bold
	columns, _, _ := term.GetSize(int(os.Stdout.Fd()))
	width := math.MaxInt
	if columns > 0 {
		width = min(columns, widest)
	}
	if rule.IsCheck(topic) {
		topic = rule.Named(topic)[0].Name
	}

	var list strings.Builder
	group := ""
	for _, r := range rule.Rules() {
		switch {
		case strings.EqualFold(r.Name, topic) && columns > 0:
			return help.For(r.Name).Layout(width, bold), nil
		case strings.EqualFold(r.Name, topic):
			return help.For(r.Name).Markdown, nil
		case topic != "" && !strings.EqualFold(r.Group, topic) && r.Linter != topic:
			continue
		case r.Group != group:
			group = r.Group
			fmt.Fprintf(&list, "\n%s\n", bold(group))
		}
		list.WriteString(help.Hang(fmt.Sprintf("  %-17s ", r.Name), help.For(r.Name).Summary, width))
	}
	if group == "" {
		return "", fmt.Errorf("unknown rule %q%s (`qualitygate explain` lists them)", topic, spelling.Hint(topic, topics()))
	}
	return list.String()[1:], nil
}

// topics lists the rules and the groups.
func topics() []string {
	var names []string
	for _, r := range rule.Rules() {
		names = append(names, r.Name, r.Group)
	}
	slices.Sort(names)
	return slices.Compact(names)
}
