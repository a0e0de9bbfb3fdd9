package report

import "slices"

func (r *Report) mask(text string) string {
	if r.Mask == nil {
		return text
	}
	return r.Mask(text)
}

// maskMessages covers all text that may quote source, a link or a program's output.
func (r *Report) maskMessages() {
	for i := range r.Findings {
		f := &r.Findings[i]
		f.Message, f.Remedy, f.Related = r.mask(f.Message), r.mask(f.Remedy), slices.Clone(f.Related)
		for j, related := range f.Related {
			f.Related[j].Message = r.mask(related.Message)
		}
	}
	for i, p := range r.Problems {
		r.Problems[i].Message = r.mask(p.Message)
	}
	for _, texts := range [][]string{r.Failures, r.Warnings, r.Notes, r.Summary.UncheckedModules} {
		for i, text := range texts {
			texts[i] = r.mask(text)
		}
	}
}
