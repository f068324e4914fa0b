// Buildcore builds a client core as small as it can be without slowing a frame:
//
//	go run github.com/hindsight/hindsight/client/wasm/buildcore -o core.wasm ./core
//
// A plain "go build" makes a core that plays the same, and is a fifth larger when gzipped.
// The stack trace of a crash has functions' names, and with -lines their files and lines too.
package main

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
)

// coldPackages run only at the start or to word an error, so they are compiled without inlining.
var coldPackages = []string{
	"fmt", "internal/fmtsort", "reflect", "strconv",
	"os", "internal/poll", "internal/bisect", "internal/godebug",
	"crypto/internal/fips140/aes/...", "crypto/internal/fips140/drbg", "crypto/internal/fips140/hmac",
	"crypto/internal/fips140/sha3", "crypto/internal/fips140/sha512",
}

func main() {
	output := flag.String("o", "core.wasm", "the `file` to write")
	lines := flag.Bool("lines", false, "keep files and line numbers for stack traces")
	flag.Parse()
	if flag.NArg() != 1 {
		fmt.Fprintln(os.Stderr, "usage: buildcore [-o FILE] [-lines] PACKAGE")
		os.Exit(2)
	}
	if err := build(flag.Arg(0), *output, *lines); err != nil {
		fmt.Fprintln(os.Stderr, "buildcore:", err)
		os.Exit(1)
	}
}

func build(mainPackage, output string, lines bool) error {
	folder, err := os.MkdirTemp("", "buildcore")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(folder) }()

	linked := filepath.Join(folder, "core.wasm")
	if err := link(mainPackage, linked); err != nil {
		return fmt.Errorf("go build: %w", err)
	}
	module, err := os.ReadFile(linked)
	if err != nil {
		return err
	}
	module, err = joinDataSegments(module, func(memory []byte) {
		if !lines && !dropLines(memory) {
			fmt.Fprintln(os.Stderr, "buildcore: this version of Go stores line numbers in a new way, so the core keeps them")
		}
	})
	if err != nil {
		return err
	}
	return os.WriteFile(output, module, 0o644)
}

func link(mainPackage, output string) error {
	args := []string{"build", "-buildmode=c-shared", "-trimpath", "-buildvcs=false", "-ldflags=-s -w", "-o", output}
	for _, cold := range coldPackages {
		args = append(args, "-gcflags="+cold+"=-l")
	}
	cmd := exec.Command("go", append(args, mainPackage)...)
	cmd.Env = append(os.Environ(), "GOOS=wasip1", "GOARCH=wasm")
	cmd.Stderr = os.Stderr
	return cmd.Run()
}
