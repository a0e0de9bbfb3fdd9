package yamlfile_test

import (
	"testing"

	"github.com/qualitygate/qualitygate/internal/config/yamlfile"
)

func TestNothingIsAppendedToTextThatIsNotYAML(t *testing.T) {
	if text, err := yamlfile.Append([]byte("steps: ["), []string{"steps"}, "true"); err == nil {
		t.Errorf("got %q", text)
	}
}
