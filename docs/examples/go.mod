module example.com/examples

go 1.26.8

require (
	github.com/rs/zerolog v1.35.1
	github.com/hindsight/hindsight v0.0.0
)

require (
	github.com/coder/websocket v1.8.16 // indirect
	github.com/dunglas/httpsfv v1.1.1 // indirect
	github.com/kelindar/bitmap v1.5.5 // indirect
	github.com/kelindar/simd v1.2.0 // indirect
	github.com/klauspost/cpuid/v2 v2.3.0 // indirect
	github.com/mattn/go-colorable v0.1.14 // indirect
	github.com/mattn/go-isatty v0.0.22 // indirect
	github.com/pelletier/go-toml/v2 v2.4.3 // indirect
	github.com/quic-go/qpack v0.6.0 // indirect
	github.com/quic-go/quic-go v0.66.0 // indirect
	github.com/quic-go/webtransport-go v0.14.0 // indirect
	golang.org/x/crypto v0.54.0 // indirect
	golang.org/x/net v0.56.0 // indirect
	golang.org/x/sys v0.47.0 // indirect
	golang.org/x/text v0.40.0 // indirect
)

replace github.com/hindsight/hindsight => ../..
