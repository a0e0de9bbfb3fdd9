package gocmd

// maxCommandLine is below the 32,767 characters that Windows allows, by enough for
// the path of the go command and its verb. It holds on every system, so that all
// run the same commands.
const maxCommandLine = 31_000

// Batches splits packages into lists that each fit a command line, together with
// the other arguments. Without packages, it gives no list.
func Batches(packages, others []string) [][]string {
	const separators = len(` ""`)
	room := maxCommandLine
	for _, arg := range others {
		room -= len(arg) + separators
	}

	var batches [][]string
	left := 0
	for _, pkg := range packages {
		size := len(pkg) + separators
		if size > left {
			batches, left = append(batches, nil), room
		}
		last := len(batches) - 1
		batches[last] = append(batches[last], pkg)
		left -= size
	}
	return batches
}
