package git

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"io"
	"os"
	"path"
	"strings"
)

// The modes that git gives to what is no plain file.
const (
	linkMode      = "120000"
	submoduleMode = "160000"
)

// A blob is one file of a commit. It has no hash if its content is not wanted.
type blob struct{ mode, hash, path string }

// Export writes all files of a commit into dir, from the top of the work tree,
// and gives their paths. A file for which wanted is false is left empty. Unlike a
// checkout or an archive, it runs no filter and heeds no export-ignore.
func (r *Repo) Export(ctx context.Context, commit string, dir *os.Root, wanted func(path string, size int64) bool) ([]string, error) {
	if err := r.fetchMissing(ctx, commit); err != nil {
		return nil, err
	}
	rows, err := r.List(ctx, "ls-tree", "-r", "-z", "--long", "--full-tree", commit)
	if err != nil {
		return nil, err
	}

	var blobs []blob
	var request bytes.Buffer
	for _, row := range rows {
		var b blob
		var size int64
		row, b.path, _ = strings.Cut(row, "\t")
		_, _ = fmt.Sscanf(row, "%s blob %s %d", &b.mode, &b.hash, &size) // a lost blob has no size, and fails below
		switch {
		case b.mode == submoduleMode:
			continue
		case wanted(b.path, size):
			fmt.Fprintln(&request, b.hash)
		default:
			b.hash = ""
		}
		blobs = append(blobs, b)
	}

	out, in := io.Pipe()
	defer out.Close()
	go func() { in.CloseWithError(r.run(ctx, &request, in, "cat-file", "--batch", "--buffer")) }()

	var paths []string
	batch := bufio.NewReader(out)
	for _, b := range blobs {
		if err := b.write(dir, batch); err != nil {
			return nil, fmt.Errorf("cannot copy %s out of git: %w", b.path, err)
		}
		paths = append(paths, b.path)
	}
	return paths, nil
}

// ExportAll is Export with the content of every file, into a directory that exists.
func (r *Repo) ExportAll(ctx context.Context, commit, dir string) error {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	_, err = r.Export(ctx, commit, root, func(string, int64) bool { return true })
	return err
}

func (b blob) write(dir *os.Root, batch *bufio.Reader) error {
	data, err := b.read(batch)
	if err != nil {
		return err
	}
	if err := dir.MkdirAll(path.Dir(b.path), 0o777); err != nil {
		return err
	}

	if b.mode == linkMode {
		_ = dir.Symlink(string(data), b.path) // Windows may refuse, as it does to git
		return nil
	}
	return dir.WriteFile(b.path, data, 0o666)
}

func (b blob) read(batch *bufio.Reader) ([]byte, error) {
	if b.hash == "" {
		return nil, nil
	}
	var size int
	if _, err := fmt.Fscanf(batch, b.hash+" blob %d\n", &size); err != nil {
		return nil, fmt.Errorf("git does not give the object %s: %w", b.hash, err)
	}
	data := make([]byte, size+1) // a newline follows
	_, err := io.ReadFull(batch, data)
	return data[:size], err
}
