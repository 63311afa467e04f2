# Without cgo the programs are static and start faster.
export CGO_ENABLED := 0

VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo devel)
PREFIX ?= $(HOME)/.local
OUT ?= .out
FUZZTIME ?= 40s
SCENARIOTIME ?= 20s
NATIVETIME ?= 5s
INPUTS ?=
INPUTSTIME ?= 60s
MUTANTS ?=
SEED ?=
TRANSCRIPTS ?= replay/testdata/samples
ROWS ?=
HOSTS ?= pinned
PLATFORMS ?= linux/amd64 linux/arm64 darwin/amd64 darwin/arm64

PROGRAMS := ./gate/cmd/shgate ./gate/cmd/shgate-mcp ./fuzz/cmd/shgate-fuzz ./replay/cmd/shgate-replay
BUILD = go build -buildvcs=false -ldflags '-s -w -X github.com/shgate/shgate/gate/version.release=$(VERSION)'

.PHONY: build setup test lint fuzz fuzz-native mutants inputs replay bench hosts release-check install dist clean
.NOTPARALLEL:

build:
	$(BUILD) -o bin/ $(PROGRAMS)

setup:
	@.ci/setup

test: setup
	@.ci/test ./...

lint:
	go vet -tags bench,hosts ./...
	@.ci/lint

fuzz: setup build
	bin/shgate-fuzz --time $(FUZZTIME) $(if $(SEED),--seed $(SEED)) --out '$(OUT)/fuzz'
	bin/shgate-fuzz scenarios --time $(SCENARIOTIME) $(if $(SEED),--seed $(SEED)) --out '$(OUT)/scenarios'
	@.ci/fuzz-native $(NATIVETIME) ./fuzz

fuzz-native: setup
	@.ci/fuzz-native $(NATIVETIME) ./...

mutants: setup
	go run -tags bench ./testscripts/mutants $(MUTANTS)

inputs: setup
	go run -tags bench ./testscripts/mutants --inputs --time $(INPUTSTIME) $(INPUTS)

replay: build
	bin/shgate-replay --out '$(OUT)/replay' $(TRANSCRIPTS)

bench: setup build
	go run -tags bench ./testscripts/bench --bin bin $(ROWS)

hosts: setup build
	@.ci/hosts $(HOSTS)

release-check: test fuzz hosts
	@.ci/replay-last-tag '$(OUT)' $(TRANSCRIPTS)

install:
	$(BUILD) -o '$(DESTDIR)$(PREFIX)/bin/' $(PROGRAMS)

dist:
	rm -rf dist
	@set -e; for platform in $(PLATFORMS); do \
		os=$${platform%/*} arch=$${platform#*/}; name=shgate-$(VERSION)-$$os-$$arch; \
		echo "dist/$$name.tar.gz"; \
		GOOS=$$os GOARCH=$$arch $(BUILD) -trimpath -o "dist/$$name/" $(PROGRAMS); \
		cp -R $(wildcard README.md CHANGELOG.md docs) "dist/$$name/"; \
		tar -C dist -czf "dist/$$name.tar.gz" "$$name"; \
		rm -r "dist/$$name"; \
	done
	cd dist && $(if $(shell command -v sha256sum),sha256sum,shasum -a 256) *.tar.gz >SHA256SUMS

clean:
	rm -rf bin dist .out .tools
