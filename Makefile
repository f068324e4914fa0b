GOLANGCI_LINT_VERSION := 2.12.2
GOLANGCI_LINT := $(CURDIR)/bin/golangci-lint-$(GOLANGCI_LINT_VERSION)/bin/golangci-lint

# On amd64 this fuses multiplications and additions, which the golden movement trace must survive.
FUSED := $(if $(filter amd64,$(shell go env GOARCH)),GOAMD64=v3)

# One set of flags lets every build, test and linter share what is compiled. Debug information would add a tenth to
# compiling; profiles and stack traces do not need it. Only the race detector needs a C compiler.
export GOFLAGS += -trimpath -gcflags=all=-dwarf=false
export CGO_ENABLED := 0
# Under -trimpath two checkouts have the same keys in the linter's cache, whose
# findings name absolute paths. Shared, it reports the other checkout's files.
export GOLANGCI_LINT_CACHE := $(CURDIR)/bin/lint-cache

GO_TEST := go test -count=1 -vet=off
CONCURRENT := ./server ./server/agones ./server/logqueue ./server/replay ./server/internal/host ./server/internal/state \
	./server/internal/web ./client ./playtest ./transport ./transport/failover ./transport/shaper ./transport/internal/batch \
	./bench ./internal/cli ./server/internal/outbox
FUZZ_EACH ?= 500x
NODE_TEST := node --test --test-reporter=spec
WORKSPACE := $(CURDIR)/bin/go.work
WEB := client/web
MODULES := $(WEB)/node_modules/.package-lock.json
DECODERS := sim/level/importer/internal/decoder/wasm
COLYSEUS := bench/colyseus/node_modules/.package-lock.json
BENCH_NET := bin/hindsight bench net --colyseus bench/colyseus
WARN_WITHOUT_CHROMIUM = test -n "$${CHROMIUM:-$$(command -v chromium)}" || \
	printf '\n%s\n' '!!!!!!!! THE BROWSER TESTS WERE SKIPPED: install chromium, or name one in CHROMIUM !!!!!!!!' >&2
ARCHIVE = hindsight-$(shell go env GOOS)-$(shell go env GOARCH)

.PHONY: build web run dist bench chart test test-long test-go test-wasm test-web test-node test-browser fuzz lint linter dependencies

# The binary embeds the playground and the level decoders as they were last built, and serves games without them.
build: $(if $(shell command -v npm),web)
	go build -o bin/hindsight ./cmd/hindsight

web: $(MODULES)
	node $(WEB)/build.js

%/node_modules/.package-lock.json: %/package-lock.json
	cd $* && npm ci --ignore-scripts --no-audit --no-fund

# Pass flags as in: make run FLAGS="--level map.glb"
run: build
	bin/hindsight serve --bots 6 --log-level debug $(FLAGS)

# An archive of the binary and the manual, for GOOS and GOARCH, and the SDK's npm tarball.
dist: web
	rm -rf dist/$(ARCHIVE) && mkdir -p dist/$(ARCHIVE)
	go build -ldflags='-s -w' -o dist/$(ARCHIVE)/ ./cmd/hindsight
	cp -R README.md CHANGELOG.md docs $(DECODERS)/decoder-licenses.txt dist/$(ARCHIVE)/
	tar -czf dist/$(ARCHIVE).tar.gz -C dist $(ARCHIVE) && rm -r dist/$(ARCHIVE)
	cd $(WEB) && npm pack --ignore-scripts --silent --pack-destination ../../dist

# The tick, and then the whole server beside its peers. Pass game flags in FLAGS.
bench: build $(COLYSEUS)
	bin/hindsight bench tick $(FLAGS)
	$(BENCH_NET) --runs 5 $(FLAGS)

chart: build $(COLYSEUS)
	for clients in 10 55 100 130; do $(BENCH_NET) --clients $$clients --duration 3s --json $(FLAGS) || exit; done >bin/chart.json
	node bench/chart.js <bin/chart.json >docs/performance.svg

# Runs lint, test-node, test-go, test-wasm and test-browser, and prints the time of each.
test:
	@.ci/test

# What takes too long for every change: fuzzing, the race detector on the packages that have goroutines, the golden
# trace with fused arithmetic, many more generated courses, the agreement of ctf, bots with sight, the Colyseus peer,
# and in Chromium every test of the SDK and the pages.
# -short leaves out only long runs that a shorter test covers or that have one goroutine.
test-long: web build fuzz $(COLYSEUS)
	$(FUSED) CGO_ENABLED=1 $(GO_TEST) -race -short $(CONCURRENT)
	$(FUSED) $(GO_TEST) -run TestGoldenTrace ./sim
	$(GO_TEST) ./sim -trials 500
	$(GO_TEST) -timeout 1h -v -run TestCTFMeetsItsAgreement ./bench -real-shots 20000
	$(GO_TEST) -timeout 1h -v -run TestBotsPlayAsWellWithSight ./client/bot -sight-play 10m
	$(GO_TEST) -v -run TestBotsPlayTheSameMatchUnderBothRules ./server/modes -flags-play 5m
	$(GO_TEST) -run TestATestRepeatsExactly ./internal/scripttest -runs 30
	COLYSEUS=$(CURDIR)/bench/colyseus $(GO_TEST) -p 1 -v -run TestColyseus ./bench/internal/colyseus ./internal/cli
	cd $(WEB) && LONG=1 $(NODE_TEST) --test-concurrency=1 test/play/*.test.js test/browser/*.test.js test/long/*.test.js
	@$(WARN_WITHOUT_CHROMIUM)

# The rules on imports, fused arithmetic and the core's size are tests in the root
# package. They read the tree through the go command, so nothing is cached here.
# golangci-lint includes go vet. The tests of compressed levels need the decoders that web builds.
test-go: web $(WORKSPACE)
	$(GO_TEST) ./...
	cd docs/examples && go list -deps -test ./... >/dev/null # their own go.mod and go.sum must do
	cd docs/examples && GOWORK=$(WORKSPACE) $(GO_TEST) ./...

test-wasm:
	GOOS=wasip1 GOARCH=wasm $(GO_TEST) -run TestGoldenTrace -exec 'node --no-warnings $(CURDIR)/$(WEB)/test/wasi.js' ./sim

# The seeds of each target also run in test-go. For a real search: make fuzz FUZZ_EACH=1000000x
fuzz:
	.ci/fuzz $(FUZZ_EACH)

test-web: test-node test-browser

# The tests in play/ mostly wait for the real clock, so three files share two cores.
test-node: web build $(WORKSPACE)
	cd $(WEB) && GOWORK=$(WORKSPACE) $(NODE_TEST) --test-concurrency=3 test/play/*.test.js test/*.test.js

# Without a GPU, drawing takes every core, so these tests take turns.
test-browser: web build
	cd $(WEB) && $(NODE_TEST) --test-concurrency=1 test/browser/*.test.js
	@$(WARN_WITHOUT_CHROMIUM)

# GOGC spends memory, about 2 GB, to collect garbage less often.
lint: $(GOLANGCI_LINT) $(WORKSPACE) web
	GOGC=400 GOWORK=$(WORKSPACE) $(GOLANGCI_LINT) run ./... ./docs/examples/...
	cd $(WEB) && npm run --silent lint

linter: $(GOLANGCI_LINT)

# As one workspace, the examples and the module are compiled and analysed together. Apart, the examples would compile
# the module again, under a version number.
$(WORKSPACE): go.mod
	mkdir -p $(@D)
	printf 'go %s\nuse (\n..\n../docs/examples\n)\n' $$(go list -m -f '{{.GoVersion}}') >$@.$$$$ && mv $@.$$$$ $@

# Compiles what our packages import. The standard library comes first, because it needs no download.
dependencies:
	go build net/http
	go build $$(go list -deps -f '{{if not (and .Module .Module.Main)}}{{.ImportPath}}{{end}}' ./...)

# conda-forge's build comes in seconds. Compiling takes minutes, even without inlining and debug information.
$(GOLANGCI_LINT):
	micromamba create -q -y -p $(@:/bin/golangci-lint=) -c conda-forge golangci-lint=$(GOLANGCI_LINT_VERSION) 2>/dev/null || \
		GOBIN=$(dir $@) go install -gcflags='all=-l -dwarf=false' -gcflags='std=' -ldflags='-s -w' \
		github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v$(GOLANGCI_LINT_VERSION)
