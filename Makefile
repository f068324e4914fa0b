GOLANGCI_LINT_VERSION := v2.15.0
GOLANGCI_LINT := $(CURDIR)/bin/golangci-lint-$(GOLANGCI_LINT_VERSION)/golangci-lint

# On amd64 the run under the race detector is also the one with fused multiply-add,
# which the golden movement trace must survive. It saves compiling everything again.
FUSED := $(if $(filter amd64,$(shell go env GOARCH)),GOAMD64=v3)

# Go runs WebAssembly through Node, which has little room for environment variables.
NODE_WASM = env -i '$$(command -v node)' '$$(go env GOROOT)/lib/wasm/wasm_exec_node.js'

.PHONY: build run test lint

build:
	go build -o bin/hindsight ./cmd/hindsight

# Pass flags as in: make run FLAGS="--level map.glb"
run: build
	bin/hindsight serve --bots 6 --log-level debug $(FLAGS)

# The rules on imports, fused arithmetic and the core's size are tests in the root
# package. They read the tree through the go command, so nothing is cached here.
# -short leaves out only long runs that a shorter test covers or that have one goroutine.
test: lint
	go test -count=1 ./...
	go test -C docs/examples -count=1 ./...
	$(FUSED) go test -count=1 -race -short ./...
	GOOS=js GOARCH=wasm go test -count=1 -run TestGoldenTrace -exec "$(NODE_WASM)" ./sim

lint: $(GOLANGCI_LINT)
	go vet ./...
	$(GOLANGCI_LINT) run ./...
	cd docs/examples && $(GOLANGCI_LINT) run ./...

# Without inlining and debug information it builds sooner.
$(GOLANGCI_LINT):
	GOBIN=$(dir $@) go install -gcflags='all=-l -dwarf=false' -gcflags='std=' -ldflags='-s -w' \
		github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(GOLANGCI_LINT_VERSION)
