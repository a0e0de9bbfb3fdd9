# The checks are lanes in .qualitygate.yaml, and this file is a front to them.

BIN := $(CURDIR)/bin
LANE := "$(BIN)/qualitygate" run --progress --fail-on-empty

.PHONY: help build install quick test lint check generate dist bench

help: ## print these targets
	@awk -F ':.*## ' '/^[a-z]+:.*## / { printf "  make %-9s %s\n", $$1, $$2 }' Makefile

build: ## build bin/qualitygate
	go build -o "$(BIN)/" ./cmd/qualitygate

install: ## install qualitygate with go install
	go install ./cmd/qualitygate

quick: ## run the tests that stand beside the code; results that Go has cached are reused
	go test -short -vet=off $$(go list ./... | grep -v -e /cmd/ -e /custom$$)

# Not a lane, so that a fault in lanes cannot hide the test that shows it.
test: ## run the tests, and name any that lack a program; NO_SKIP=1 fails on those
	@mkdir -p "$(BIN)" && : > "$(BIN)/skips"
	QUALITYGATE_SKIPS="$(BIN)/skips" go test -count=1 -vet=off -timeout 30m ./...
	@cat "$(BIN)/skips"
	@test -z "$(NO_SKIP)" || test ! -s "$(BIN)/skips"

lint: build ## the static gate, with the linters of .golangci.yml
	$(LANE) lint

check: build ## lint, its peers, contracts, coverage and the release checks
	$(LANE) check

generate: build ## rewrite the config's schema and the contract snapshots
	$(LANE) generate

dist: build ## vet and build all six platforms, into archives with checksums in dist/
	$(LANE) dist

bench: ## time the static gate against its peers: make bench DIR=module [EDIT=file.go] [CASES=gate]
	cd internal/devtools/bench && go test -run '^$$' -bench 'Peers/$(CASES)' -timeout 0 -args -dir "$(abspath $(DIR))" -edit "$(EDIT)" $(ARGS)
