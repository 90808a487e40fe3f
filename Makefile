# Each target first installs the tools that it lacks into .tools/, which git ignores.

SHELL := bash
export PATH := $(CURDIR)/.tools/conda/bin:$(CURDIR)/.tools/cargo/bin:$(PATH)
export PLAYWRIGHT_BROWSERS_PATH := $(CURDIR)/.tools/browsers

.PHONY: serve dist cli test test-native test-wasm test-browser lint

# Builds the page, serves it on localhost, and builds it again after each change.
serve:
	@scripts/setup wasm npm
	trunk serve --release

# Writes the static site to dist/.
dist:
	@scripts/setup wasm npm
	trunk build --release

# Builds target/release/rehearse.
cli:
	@scripts/setup rust
	cargo build --release --package rehearsal-engine

test: test-native test-wasm test-browser

test-native:
	@scripts/setup rust
	cargo test --workspace

test-wasm:
	@scripts/setup wasm npm
	wasm-pack test --mode no-install --node --release tests-wasm

test-browser: dist
	@scripts/setup browser
	npm test

lint:
	@scripts/setup wasm npm
	cargo fmt --all --check
	cargo clippy --workspace --all-targets -- --deny warnings
	cargo clippy --package rehearsal-web --package rehearsal-tests-wasm --all-targets --target wasm32-unknown-unknown -- --deny warnings
	npm run lint
