# `make help` lists the targets. What they need and do not find is installed under .tools/.
export PATH := $(CURDIR)/.tools/bin:$(PATH)

PREFIX ?= $(HOME)/.local
FUZZ_SECONDS ?= 600
VENV := .tools/venv/bin
WASM := target/wasm/wasm32-wasip2/component
SPIN_PARTS := -p porthole-spin-settings -p porthole-spin-counter
# Nothing is linked at run time, so addresses can be fixed, and need no padding to five bytes.
SMALLER := -C relocation-model=static -C link-arg=--compress-relocations
# The constants follow the stack, and Linux maps all 64 KiB around each that a new instance reads. With this size,
# those that a plain request reads lie in two such blocks. docs/performance.md says how to check that.
STACK := -C link-arg=-zstack-size=1077248
SHELL_SCRIPTS := .ci/run $(filter-out %.py %.txt %/__pycache__,$(wildcard scripts/*))

.PHONY: help run build cli gateway spin-parts test lint test-tools fuzz bench install dist publish

help: ## List the targets
	@sed -n 's/^\([a-z]*\):.*## \(.*\)/make \1: \2/p' Makefile

run: gateway ## Serve the demo API on loopback, or your own with SPEC=, CATALOG= or .env
	@scripts/setup wasmtime scripts
	@exec $(VENV)/python scripts/run.py

build: gateway spin-parts ## Build the command and the components in dist/

cli:
	@echo "Building the porthole command"
	cargo build -p porthole-cli --release --locked --target-dir target
	@mkdir -p dist
	@cmp -s target/release/porthole dist/porthole || install target/release/porthole dist/porthole

gateway: cli
	@echo "Building the gateway"
	scripts/cargo-wasm rustc -p porthole --lib --crate-type cdylib --profile component --locked -- $(SMALLER) $(STACK)
	dist/porthole pack catalogs/swapps.toml --component $(WASM)/porthole.wasm -o dist/porthole.wasm

spin-parts:
	@echo "Building the components that Spin needs"
	scripts/cargo-wasm build $(SPIN_PARTS) --profile component --locked
	@mkdir -p dist
	cp $(WASM)/porthole_spin_settings.wasm dist/spin-settings.wasm
	cp $(WASM)/porthole_spin_counter.wasm dist/spin-counter.wasm

test: lint build ## Run the linters and every test
	cargo test --workspace --locked
	$(VENV)/pytest

lint: test-tools fuzz/Cargo.lock ## Run the linters
	cargo fmt --all --check
	cargo clippy --workspace --all-targets --locked -- -D warnings
	scripts/cargo-wasm clippy -p porthole -p porthole-bench-bare $(SPIN_PARTS) --locked -- -D warnings
	cargo fmt --manifest-path fuzz/Cargo.toml --check
	cargo clippy --manifest-path fuzz/Cargo.toml --target-dir target --no-default-features -- -D warnings
	shellcheck $(SHELL_SCRIPTS)
	actionlint
	$(VENV)/ruff check
	$(VENV)/ruff format --check
	$(VENV)/mypy

test-tools:
	@scripts/setup wasmtime demo scripts tests node clients redis-server webdis docker-registry oras shellcheck actionlint

fuzz: fuzz/Cargo.lock ## Fuzz each parser for FUZZ_SECONDS (default 600); FUZZ="json csv" chooses targets
	@scripts/setup cargo-fuzz
	scripts/fuzz $(FUZZ_SECONDS) $(FUZZ)

# The targets get the versions that the product is built with. Cargo adds libFuzzer to the copy.
fuzz/Cargo.lock: Cargo.lock
	cp Cargo.lock $@

bench: gateway ## Print the benchmark's headline and SQL tables; BENCH="wide soak" chooses other parts
	@scripts/setup wasmtime tests node baselines wrk nginx time
	scripts/cargo-wasm build -p porthole-bench-bare --profile component --locked
	@$(VENV)/python -m bench $(BENCH)

# A shell leaves the tilde of PREFIX=~/x alone when it is quoted.
install: destination = $(DESTDIR)$(patsubst ~/%,$(HOME)/%,$(PREFIX))
install: build ## Install the command and the components under PREFIX (default ~/.local)
	scripts/install "$(destination)"

dist: build ## Write the release archive, dist/porthole-*.tar.gz
	scripts/archive

publish: gateway ## Push dist/porthole.wasm to REF=HOST/NAME:TAG as an OCI artifact
	@scripts/setup oras node clients
	scripts/publish "$$REF"
