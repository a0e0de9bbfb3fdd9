package main

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

var (
	licenceFile = regexp.MustCompile(`(?i)^((un)?licen[cs]e|copying)([-_.].*)?$`)
	noticeFile  = regexp.MustCompile(`(?i)^(notice|patents)(\.md|\.txt)?$`)
)

// allowed has words by which each allowed licence is known.
var allowed = map[string]string{
	"MIT":        "permission is hereby granted, free of charge",
	"BSD":        "redistribution and use in source and binary forms",
	"ISC":        "distribute this software for any purpose with or without fee",
	"Apache-2.0": "apache license version 2.0",
	"MPL-2.0":    "mozilla public license version 2.0",
	"Unlicense":  "free and unencumbered software",
	"a choice":   "dual-licensed under the unlicense and mit licenses",
}

// restrictions has words that other licences add to those.
var restrictions = []string{"general public license", "commons clause", "all advertising materials", "good, not evil"}

func isAllowed(licence string) bool {
	// Line breaks and a comma before "version" vary from copy to copy.
	text := strings.ReplaceAll(strings.Join(strings.Fields(strings.ToLower(licence)), " "), "license, version", "license version")
	has := func(words string) bool { return strings.Contains(text, words) }

	// The MPL names the GPL, as a licence that it can be combined with.
	if has(allowed["MPL-2.0"]) && has("secondary license") {
		return true
	}
	return slices.ContainsFunc(slices.Collect(maps.Values(allowed)), has) && !slices.ContainsFunc(restrictions, has)
}

// noticesOf gives a module's licence files and notices, each under a heading.
func noticesOf(name string, m module) (string, error) {
	paths, err := m.legalFiles()
	if err != nil {
		return "", err
	}

	var out strings.Builder
	licensed := false
	for _, path := range paths {
		text, err := os.ReadFile(filepath.Join(m.root, path))
		if err != nil {
			return "", err
		}
		if licenceFile.MatchString(filepath.Base(path)) && !isAllowed(string(text)) {
			return "", fmt.Errorf("%s is not a licence that we may link", path)
		}
		licensed = licensed || licenceFile.MatchString(path)
		fmt.Fprintf(&out, "\n==== %s: %s ====\n\n%s\n", name, path, strings.TrimSpace(string(text)))
	}
	if !licensed {
		return "", errors.New("there is no licence at its root")
	}
	return out.String(), nil
}

// legalFiles lists licences and notices, relative to the root.
func (m module) legalFiles() ([]string, error) {
	var paths []string
	for _, dir := range slices.Sorted(maps.Keys(m.dirs)) {
		entries, err := os.ReadDir(dir)
		if err != nil {
			return nil, err
		}
		for _, entry := range entries {
			name := entry.Name()
			if !entry.IsDir() && filepath.Ext(name) != ".go" && (licenceFile.MatchString(name) || noticeFile.MatchString(name)) {
				paths = append(paths, filepath.ToSlash(filepath.Join(dir, name)[len(m.root)+1:]))
			}
		}
	}
	return paths, nil
}
