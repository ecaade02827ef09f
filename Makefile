export PATH := $(CURDIR)/.tools/bin:$(PATH)

WASM := target/wasm/wasm32-wasip2/component
CLI_PROFILE := release

.PHONY: build cli gateway

build: gateway

cli:
	cargo build -p porthole-cli --release --target-dir target
	@mkdir -p dist
	install target/release/porthole dist/porthole

gateway: cli
	scripts/cargo-wasm build -p porthole --profile component
	dist/porthole pack catalogs/swapps.toml --component $(WASM)/porthole.wasm -o dist/porthole.wasm
