GOLANGCI_LINT_VERSION := v2.15.0
GOLANGCI_LINT := bin/golangci-lint-$(GOLANGCI_LINT_VERSION)/golangci-lint

.PHONY: build run test lint trace

build:
	go build -o bin/hindsight ./cmd/hindsight

# Pass flags as in: make run FLAGS="--level map.glb"
run: build
	bin/hindsight serve --bots 6 --log-level debug $(FLAGS)

# The rules on imports, fused arithmetic and the core's size are tests in the root
# package. They read the tree through the go command, so they are never cached.
test: lint trace
	go test -race -count=1 ./...

lint: $(GOLANGCI_LINT)
	go vet ./...
	$(GOLANGCI_LINT) run ./...

# The golden movement trace on the targets whose arithmetic could differ. Go runs
# WebAssembly through Node, which has little room for environment variables.
trace:
	go test -count=1 -run TestGoldenTrace ./sim
ifeq ($(shell go env GOARCH),amd64)
	GOAMD64=v3 go test -count=1 -run TestGoldenTrace ./sim
endif
	GOOS=js GOARCH=wasm go test -count=1 -run TestGoldenTrace \
		-exec "env -i '$$(command -v node)' '$$(go env GOROOT)/lib/wasm/wasm_exec_node.js'" ./sim

$(GOLANGCI_LINT):
	GOBIN=$(abspath $(dir $@)) go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(GOLANGCI_LINT_VERSION)
