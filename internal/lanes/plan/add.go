package plan

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"

	"go.yaml.in/yaml/v3"

	"github.com/qualitygate/qualitygate/internal/config/yamlfile"
	"github.com/qualitygate/qualitygate/internal/finding"
	"github.com/qualitygate/qualitygate/internal/lanes"
	"github.com/qualitygate/qualitygate/internal/source"
	"github.com/qualitygate/qualitygate/internal/sys/atomicfile"
)

// AddStep appends a command to a lane in the config, and says what it has done. It makes a
// lane or a config that is missing.
func (p *Project) AddStep(name, command string) (string, error) {
	step := lanes.Step{Command: lanes.Command{Run: command}}
	if err := step.Validate(); err != nil {
		return "", fmt.Errorf("--add: %w", err)
	}
	lane, exists := p.Lanes[name]
	lane.Steps = append(lane.Steps, step)
	p.Lanes[name] = lane
	if err := p.Lanes.Validate(); err != nil {
		return "", err
	}

	path := cmp.Or(p.set.Config, filepath.Join(p.Root, source.ConfigName))
	text, _ := os.ReadFile(path) // Open has read it, if there is one
	if stepsIn(text, name) != len(lane.Steps)-1 {
		return "", fmt.Errorf("the steps of %s are not in %s, and a list there would replace them: add to a lane that includes it", name, filepath.Base(path))
	}

	text, err := yamlfile.Append(text, []string{"lanes", name, "steps"}, map[string]any{"run": command})
	if err != nil {
		return "", finding.Problemf(path, 0, "%v: add the step by hand", err)
	}
	done := fmt.Sprintf("added step %d to %s in %s", len(lane.Steps), name, source.Rel(p.set.Dir, path))
	if !exists {
		done += ", which is a new lane"
	}
	return done, atomicfile.Write(path, text)
}

// stepsIn counts the steps that a config's own text gives a lane.
func stepsIn(text []byte, lane string) int {
	var own struct {
		Lanes map[string]struct{ Steps []any }
	}
	_ = yaml.Unmarshal(text, &own) // Open has validated it
	return len(own.Lanes[lane].Steps)
}
