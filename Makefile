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

comma := ,
PROGRAMS := ./gate/cmd/shgate-mcp ./fuzz/cmd/shgate-fuzz ./replay/cmd/shgate-replay
BUILD = go build -buildvcs=false -ldflags '-s -w -X github.com/shgate/shgate/gate/version.release=$(VERSION)'
# Three features of Go 1.27 help only long runs, and cost each hook call about 40
# page faults. Other releases of Go may not know these names.
HOOK_EXPERIMENTS := $(if $(filter go1.27%,$(shell go env GOVERSION)),nogreenteagc$(comma)nojsonv2$(comma)nosizespecializedmalloc)
# $(call build_all,FLAGS) builds every program.
build_all = GOEXPERIMENT=$(HOOK_EXPERIMENTS) $(BUILD) $(1) ./gate/cmd/shgate && $(BUILD) $(1) $(PROGRAMS)

.PHONY: build setup test lint fuzz fuzz-native mutants inputs replay bench hosts release-check install dist clean
.NOTPARALLEL:

build:
	$(call build_all,-o bin/)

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
	$(call build_all,-o '$(DESTDIR)$(PREFIX)/bin/')

dist:
	rm -rf dist
	@set -e; for platform in $(PLATFORMS); do \
		os=$${platform%/*} arch=$${platform#*/}; name=shgate-$(VERSION)-$$os-$$arch; \
		echo "dist/$$name.tar.gz"; \
		(export GOOS=$$os GOARCH=$$arch; $(call build_all,-trimpath -o "dist/$$name/")); \
		cp -R $(wildcard README.md CHANGELOG.md docs) "dist/$$name/"; \
		tar -C dist -czf "dist/$$name.tar.gz" "$$name"; \
		rm -r "dist/$$name"; \
	done
	cd dist && $(if $(shell command -v sha256sum),sha256sum,shasum -a 256) *.tar.gz >SHA256SUMS

clean:
	rm -rf bin dist .out .tools
