// Package remote runs lanes on another machine, through the user's ssh and rsync.
//
// One connection lasts for the whole run. At its far end is `qualitygate runs
// serve`, which holds the lock, so that the lock ends when the connection does.
// Each side writes one JSON value a line:
//
//	client                  server
//	hello             ->    locks, makes the directories
//	                  <-    reply{Tree, Results}
//	rsync the tree
//	message{Go}       ->    runs the lanes
//	                  <-    reply{Output}, reply{Progress}, ..., reply{Done}
//	rsync the results
//	hang up           ->    removes what was temporary, unlocks
//
// message{Stop} is Ctrl-C. An empty message is a heartbeat: a connection can die
// without either end being told.
package remote

import (
	"time"

	"github.com/qualitygate/qualitygate/internal/lanes/record"
)

const (
	// protocol must be the same at both ends.
	protocol  = 2
	heartbeat = time.Second
	// silence is the time without a heartbeat after which the connection is lost.
	silence = 30 * time.Second
)

type hello struct {
	Protocol int
	// Run has a request whose paths are relative to the tree.
	Run record.Run
	// Holder is the process that asks, for those whom it locks out.
	Holder        record.Holder
	Base, Project string
}

type message struct {
	Go   bool `json:",omitempty"`
	Stop bool `json:",omitempty"`
}

type reply struct {
	Tree     string           `json:",omitempty"`
	Results  string           `json:",omitempty"`
	Stream   record.Stream    `json:",omitempty"`
	Output   []byte           `json:",omitempty"`
	Progress *record.Progress `json:",omitempty"`
	Done     bool             `json:",omitempty"`
	Error    string           `json:",omitempty"`
}
