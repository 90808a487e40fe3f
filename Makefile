# Each target first installs the tools that it lacks into .tools/, which git ignores.

SHELL := bash
export PATH := $(CURDIR)/.tools/conda/bin:$(CURDIR)/.tools/cargo/bin:$(PATH)
export PLAYWRIGHT_BROWSERS_PATH := $(CURDIR)/.tools/browsers
# Cargo would otherwise try to take its jobs from make, which keeps that pipe to itself.
unexport MAKEFLAGS MFLAGS

# A function with a large frame is not inlined, so that scripts/split can leave it for later when its caller runs at once.
serve dist test-wasm: export CARGO_TARGET_WASM32_UNKNOWN_UNKNOWN_RUSTFLAGS := -C llvm-args=-inline-max-stacksize=64

.PHONY: serve dist package book types screenshot cli notices test test-native test-wasm test-browser test-compiled lint bench record record-pulls compare-pulls time-pull plans twins differential fuzz simulate

# Builds the page, serves it on localhost, and builds it again after each change.
serve:
	@scripts/setup wasm npm
	trunk serve --release

# Writes the static site to dist/.
dist:
	@scripts/setup wasm npm browser
	trunk build --release
	node --import tsx scripts/split/main.ts dist
	node --import tsx scripts/offline.ts dist

# Writes the npm package to pkg/, with the command for this system.
package: dist cli
	rm -rf pkg
	COMMAND=$${CARGO_TARGET_DIR:-target}/release/rehearse scripts/package

# Writes the manual, with live examples, to target/book/.
book: dist
	@scripts/setup mdbook
	mdbook build
	cp -r dist target/book/rehearsal

# Writes static/types, the TypeScript form of the Rust types that cross into JavaScript.
types:
	@scripts/setup rust
	scripts/types

# Takes the README's screenshot.
screenshot: dist
	@scripts/setup browser
	node --import tsx tests-wasm/browser/screenshot.ts

# Builds target/release/rehearse. It needs only Rust.
cli:
	@scripts/setup rust
	cargo build --release --package rehearsal-engine

# Writes NOTICES.txt beside the command line. Whoever passes the program on must pass these licences on with it.
notices: cli
	@scripts/setup npm
	node scripts/notices.mjs rehearsal-engine "$$(rustc --print host-tuple)" >"$${CARGO_TARGET_DIR:-target}/release/NOTICES.txt"

# Linking the engine and driving a browser each take one core, so two parts run at a time. Their tools are installed first.
test:
	@scripts/setup wasm npm browser firefox mdbook
	$(MAKE) --jobs=2 test-native test-browser test-wasm test-compiled

# Some of these build modules, as `rehearse check` does.
test-native:
	@scripts/setup wasm npm
	cargo test --workspace

test-wasm:
	@scripts/setup wasm npm
	wasm-pack test --mode no-install --node --release tests-wasm

# Building the command line alone would give its dependencies other features than the native tests do, and build them again.
test-browser: dist
	@scripts/setup browser firefox mdbook
	cargo build --profile test --workspace --all-targets
	REHEARSE=$(CURDIR)/target/debug/rehearse npm test

# Builds some cases for real, and plays their binaries natively and under Node. COMPILED=conformance is all of them.
COMPILED ?= $(shell sed '/^\#/d; s|.*|conformance/&.toml|' conformance/compiled.txt)
test-compiled: dist
	rm -rf target/compiled target/pkg
	scripts/package dist target/pkg
	cargo build --profile test --workspace --all-targets
	REFERENCE_CACHE=$${REFERENCE_CACHE:-$(CURDIR)/target/reference} tools/reference/record --built target/compiled $(COMPILED)
	conformance/check 'target/debug/rehearse run {} --json' target/compiled
	node --import tsx tests-wasm/compiled.ts target/debug/rehearse target/pkg target/compiled

# Measures speed, memory and size. `make bench PARTS=peers` runs one part.
bench: package $(if $(filter compiled,$(PARTS)),cli)
	node --import tsx bench/main.ts $(PARTS)

# Feeds each reader damaged input for this long.
FUZZ_SECONDS ?= 600
fuzz:
	@scripts/setup rust npm
	for reader in source scripts sql scenarios arguments imports bsatn descriptions binaries messages snapshots; do \
		cargo run --profile soak --example fuzz -- $$reader $(FUZZ_SECONDS) --seed $$RANDOM || exit; \
	done
	node --import tsx scripts/fuzz-links.ts $(FUZZ_SECONDS)

# Plays this many random steps, and checks the invariants after each.
STEPS ?= 1000000
simulate:
	@scripts/setup rust
	REHEARSAL_STEPS=$(STEPS) cargo test --profile soak --test host simulation

PYTHON := conformance/check scripts/real-members tools/reference/record tools/generator/generate tools/generator/*.py
lint:
	@scripts/setup wasm npm python actionlint
	actionlint
	shellcheck scripts/action
	ruff check $(PYTHON) && ruff format --check $(PYTHON)
	mypy --strict --scripts-are-modules --cache-dir target/mypy $(PYTHON)
	cargo fmt --all --check
	cargo clippy --workspace --all-targets -- --deny warnings
	cargo clippy --package rehearsal-web --package rehearsal-tests-wasm --all-targets --release --target wasm32-unknown-unknown -- --deny warnings
	scripts/types --check
	npm run lint

# Records cases again on the real host, whose first build takes about 15 minutes: make record CASES=conformance/views
CASES ?= conformance
record:
	@scripts/setup wasm
	tools/reference/record $(CASES)

# Records the replies that the tests of `pull` play back. The program is in them, so it is made small first.
PULLS := cargo run --quiet --profile test --example pulls -- target/release/rehearse
record-pulls: cli
	tools/reference/record --built target/pulls conformance/pulls
	for binary in target/pulls/pulls/*.wasm; do wasm-opt -Oz --strip-debug --enable-bulk-memory --enable-nontrapping-float-to-int $$binary -o $$binary; done
	$(PULLS) record target/pulls/pulls/shop.toml >target/replies.json
	mv target/replies.json crate-engine/tests/command_line/pull

# Before each publish of some cases, pulls from the real host and checks. Then publishes there, and compares.
PULLED ?= $(shell sed '/^\#/d; s|.*|conformance/&.toml|' conformance/pulled.txt)
compare-pulls: cli
	rm -rf target/pulls
	tools/reference/record --built target/pulls $(PULLED)
	$(PULLS) compare target/pulls/*/*.toml

# Times a pull of a million rows beside the real host.
time-pull: cli
	tools/reference/record --built target/pulls conformance/pulls
	$(PULLS) time target/pulls/pulls/crowd.toml

# Finds the way through each refusal among the cases, and plays each whole plan on the real host.
plans: cli
	rm -rf target/plans
	cargo run --profile test --example plans -- target/plans $(filter-out conformance/twins/%,$(wildcard conformance/*/*.toml))
	rm -f target/plans/*-waits.toml
	$(MAKE) record CASES=target/plans
	conformance/check 'target/release/rehearse run {} --json' target/plans

# Has the real host judge the TypeScript twins again, and compares their code on Rehearsal and on the V8 of Node 26.
NODE_26 := .tools/node26/bin/node
twins: cli
	@scripts/setup wasm npm node26
	$(NODE_26) tools/twins/record.ts conformance/twins/*.toml
	$(NODE_26) tools/twins/replay.ts target/release/rehearse conformance/twins/*.toml tools/twins/language.toml

# Plays random scenarios on both the real host and the engine, and lists the differences.
SEED ?= 1
FAMILIES ?= 30
differential: cli
	tools/generator/generate target/generated/$(SEED) --seed $(SEED) --families $(FAMILIES)
	$(MAKE) record CASES=target/generated/$(SEED)
	conformance/check 'target/release/rehearse run {} --json' target/generated/$(SEED)
