version: 1

# Every gate runs at its defaults, with no baseline and nothing excluded.
golangci: .golangci.yml
max-ignores: 6

boundary:
  layers:
    - "{cmd,custom,golangci,internal/devtools}"
    - internal/cli
    - [internal/vettool, internal/lsp]
    - internal/engine
    - ["{internal/lint,analyzers,dircap,dupdetect}", "{internal/coverage,coverage}", internal/contracts, internal/lanes, internal/release]
    - internal/report
    - internal/driver
    - "{internal/config,internal/finding/*}"
    - [internal/source, internal/rule, internal/secrets]
    - internal/finding
    - internal/sys

coverage:
  error-returns: 210

contracts:
  # Beside the Go API, these keep working from one release to the next.
  commands:
    flags:
      run: go run ./internal/devtools/owncontracts flags
      timeout: 10m # with a cold build cache
    config:
      run: go run ./internal/devtools/owncontracts config
      timeout: 10m
    json:
      run: go run ./internal/devtools/owncontracts json
      timeout: 10m

lanes:
  lint:
    when: before a commit
    steps:
      - run: qualitygate ./...
  check:
    when: before a merge
    includes: [lint]
    needs: {programs: [golangci-lint]}
    keep-going: true
    keep: [~/.gitconfig]
    dirs: [GOLANGCI_LINT_CACHE]
    step-timeout: 30m
    steps:
      - name: gofmt
        run: gofmt -d $(go list -f '{{.Dir}}' ./...)
      - run: go vet ./...
      - name: golangci-lint finds the same
        run: go run ./internal/devtools/agreement .golangci.yml
      - run: qualitygate contracts --check
      - run: qualitygate coverage -- -vet=off -timeout 30m
      - run: qualitygate release --only sanitize,docs,pack
  next-go:
    when: for a release, and after a change to the driver, the vettool or the probes
    opt-in: true
    keep: [~/.gitconfig]
    step-timeout: 30m
    env: {GOTOOLCHAIN: go1.27.3}
    steps:
      - run: go test -vet=off -timeout 30m ./...
  mutants:
    when: after a change to the code that decides whether a gate passes
    opt-in: true
    keep-going: true
    steps:
      - run: qualitygate mutate --score 90 ./internal/finding/baseline
      - run: qualitygate mutate --score 90 ./internal/finding/since
      - run: qualitygate mutate --score 90 ./internal/coverage/verdict
      - run: qualitygate mutate --score 90 ./internal/coverage/merge
      - name: the driver's cache keys
        run: qualitygate mutate --score 90 --file 'internal/driver/{inputs,relist,entry,keys}.go' ./internal/driver -- -run TestKeys
  arm64:
    when: for a release
    opt-in: true
    labels: [elsewhere]
    needs: {programs: [qemu-aarch64]}
    steps:
      - run: .ci/arm64
  wine:
    when: for a release, and after a change to paths, locks or processes
    opt-in: true
    labels: [elsewhere]
    needs: {programs: [wine, x86_64-w64-mingw32-gcc]}
    steps:
      - run: .ci/wine
  hooks:
    when: for a release, and after a change to the action or the hooks
    opt-in: true
    labels: [elsewhere]
    needs: {programs: [pre-commit]}
    keep: [~/.gitconfig]
    steps:
      - run: .ci/hooks
  generate:
    when: after a change to the config, the flags, the JSON output or the Go API
    opt-in: true
    steps:
      - run: go test ./internal/config -run TestSchema
        env: {UPDATE_SCHEMA: "1"}
      - run: qualitygate contracts --update
  dist:
    when: for a release
    opt-in: true
    needs: {programs: [git, shasum]}
    keep: [~/.gitconfig]
    step-timeout: 1h
    env: {CGO_ENABLED: "0", GOFLAGS: -trimpath}
    steps:
      - name: vet and archive each platform
        run: |
          version=$(git describe --tags --always --dirty)
          rm -rf dist && mkdir dist
          go run ./internal/devtools/notices ./cmd/qualitygate > "$TMPDIR/THIRD_PARTY_NOTICES"
          for os in linux darwin windows; do
            for arch in amd64 arm64; do
              name=qualitygate-$version-$os-$arch binary=$TMPDIR/qualitygate format=tar.gz
              if [[ $os == windows ]]; then binary+=.exe format=zip; fi
              GOOS=$os GOARCH=$arch go vet ./...
              GOOS=$os GOARCH=$arch go build -ldflags=-s -o "$binary" ./cmd/qualitygate
              git archive --prefix="$name/" --add-file="$binary" --add-file="$TMPDIR/THIRD_PARTY_NOTICES" -o "dist/$name.$format" HEAD LICENSE README.md docs qualitygate.schema.json
            done
          done
      - name: checksums
        dir: dist
        run: shasum -a 256 qualitygate-* > SHA256SUMS
