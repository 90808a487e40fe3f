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
	@scripts/setup wasm
	cargo fmt --all --check
	cargo clippy --workspace --all-targets -- --deny warnings
	cargo clippy --workspace --lib --target wasm32-unknown-unknown -- --deny warnings
