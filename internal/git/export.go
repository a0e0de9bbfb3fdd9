package git

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path"
	"strings"
)

// A blob is one file of a commit.
type blob struct {
	mode, hash, path string
	size             int64
}

// Export writes all files of a commit into dir, from the top of the work tree.
// A file for which wanted is false is left empty. Unlike a checkout or an
// archive, it runs no filter and heeds no export-ignore.
func (r *Repo) Export(ctx context.Context, commit string, dir *os.Root, wanted func(path string, size int64) bool) error {
	rows, err := r.List(ctx, "ls-tree", "-r", "-z", "--long", "--full-tree", commit)
	if err != nil {
		return err
	}
	var blobs []blob
	var request bytes.Buffer
	for _, row := range rows {
		var b blob
		row, b.path, _ = strings.Cut(row, "\t")
		if _, err := fmt.Sscanf(row, "%s blob %s %d", &b.mode, &b.hash, &b.size); err != nil {
			continue // a submodule
		}
		if wanted(b.path, b.size) {
			fmt.Fprintln(&request, b.hash)
		} else {
			b.hash, b.size = "", 0
		}
		blobs = append(blobs, b)
	}
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	cmd := exec.CommandContext(ctx, "git", "cat-file", "--batch", "--buffer")
	cmd.Dir, cmd.Stdin = r.Dir, &request
	out, err := cmd.StdoutPipe()
	if err := errors.Join(err, cmd.Start()); err != nil {
		return err
	}
	err = writeBlobs(dir, blobs, bufio.NewReader(out))
	stop()
	_ = cmd.Wait() // all that counts is whether every blob came
	return err
}

func writeBlobs(dir *os.Root, blobs []blob, batch *bufio.Reader) error {
	for _, b := range blobs {
		data, err := b.read(batch)
		if err == nil {
			err = dir.MkdirAll(path.Dir(b.path), 0o777)
		}
		switch {
		case err != nil:
		case b.mode == "120000":
			_ = dir.Symlink(string(data), b.path) // Windows may refuse, as it does to git
		default:
			err = dir.WriteFile(b.path, data, 0o666)
		}
		if err != nil {
			return fmt.Errorf("cannot copy %s out of git: %w", b.path, err)
		}
	}
	return nil
}

func (b blob) read(batch *bufio.Reader) ([]byte, error) {
	if b.hash == "" {
		return nil, nil
	}
	data := make([]byte, b.size+1)
	_, err := batch.ReadString('\n') // a header, with what ls-tree has said
	if err == nil {
		_, err = io.ReadFull(batch, data)
	}
	return data[:b.size], err
}
