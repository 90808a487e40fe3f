# Each target first installs the tools that it lacks into .tools/, which git ignores.

SHELL := bash
export PATH := $(CURDIR)/.tools/conda/bin:$(CURDIR)/.tools/cargo/bin:$(PATH)
export PLAYWRIGHT_BROWSERS_PATH := $(CURDIR)/.tools/browsers

.PHONY: cli test test-native lint

# Builds target/release/rehearse.
cli:
	@scripts/setup rust
	cargo build --release --package rehearsal-engine

test: test-native

test-native:
	@scripts/setup rust
	cargo test --workspace

lint:
	@scripts/setup wasm ruff
	ruff check tools && ruff format --check tools
	cargo fmt --all --check
	cargo clippy --workspace --all-targets -- --deny warnings
	cargo clippy --workspace --lib --target wasm32-unknown-unknown -- --deny warnings

.PHONY: record differential

# Records cases again on the real host, whose first build takes about 15 minutes: make record CASES=conformance/views
CASES ?= conformance
record:
	@scripts/setup wasm
	tools/reference/record $(CASES)

# Plays random scenarios on both the real host and the engine, and lists the differences.
SEED ?= 1
FAMILIES ?= 30
differential: cli
	tools/generator/generate target/generated/$(SEED) --seed $(SEED) --families $(FAMILIES)
	$(MAKE) record CASES=target/generated/$(SEED)
	conformance/check 'target/release/rehearse run {} --json' target/generated/$(SEED)
