package secrets_test

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/qualitygate/qualitygate/internal/secrets"
)

// token is put together, so that this file holds nothing to find.
const token = "ghp_" + "Zk4Qw8Rt2Yp6Ls0Dh3Fj7Gm1Xc5Vb9Nn4Ue8"

func places(t *testing.T, r io.Reader) ([]string, error) {
	t.Helper()
	var found []string
	search := secrets.New(secrets.Options{}, "").Search(secrets.Parts{Credentials: true})
	err := search.Read(t.Context(), r, func(m secrets.Match) error {
		found = append(found, fmt.Sprintf("%d:%d %s", m.Line, m.Column, m.Name))
		return nil
	})
	return found, err
}

// A file is read in windows of 1 MiB, which overlap by 8 KiB.
func TestATokenIsFoundOnceWhereverItIsInALargeFile(t *testing.T) {
	for _, edge := range []int{1<<20 - 8<<10, 1<<20 - 4<<10, 1 << 20} {
		for _, offset := range []int{edge - 20, edge - 1, edge} {
			found, err := places(t, strings.NewReader("\n"+strings.Repeat(" ", offset-1)+token+strings.Repeat("\n", 9000)))
			if want := fmt.Sprintf("2:%d GitHub token", offset); err != nil || !slices.Equal(found, []string{want}) {
				t.Errorf("found %q, %v, want %q", found, err, want)
			}
		}
	}
}

func TestAFileThatCannotBeReadToItsEndIsNotClean(t *testing.T) {
	fault := errors.New("bad sector")
	for _, start := range []string{"", "some text"} {
		if _, err := places(t, io.MultiReader(strings.NewReader(start), iotest.ErrReader(fault))); !errors.Is(err, fault) {
			t.Errorf("after %q, got %v", start, err)
		}
	}
}

func TestSecretTermsAreMaskedAndPublicOnesAreNot(t *testing.T) {
	t.Setenv("TERMS", "blue(finch\nredwing")
	scanner := secrets.New(secrets.Options{ForbiddenEnv: "TERMS", Forbidden: []string{"TODO"}}, "")
	if err := scanner.TermsErr; err == nil || strings.Contains(err.Error(), "finch") {
		t.Errorf("a bad pattern must be reported, and not quoted: %v", err)
	}

	type note struct{ Text string }
	data := struct {
		Notes []*note
		Count int
	}{Notes: []*note{nil, {"TODO redwing\n" + token}}}
	scanner.MaskAll(&data)
	if got := data.Notes[1].Text; got != "TODO ****\nghp_****" {
		t.Errorf("got %q", got)
	}
}
