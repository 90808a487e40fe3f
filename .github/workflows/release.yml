# A tag such as v0.2.0 releases the command for each system, the npm package that holds them all, and the site.
name: Release
on:
  push:
    tags: ["v*"]
permissions:
  contents: read
defaults:
  run:
    shell: bash
jobs:
  command:
    strategy:
      matrix:
        runner: [ubuntu-22.04, ubuntu-22.04-arm, macos-14, windows-2022]
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - run: npm ci
      - run: cargo build --locked --release --package rehearsal-engine
      - run: |
          bin=out/bin/$(node --print 'process.platform + "-" + process.arch')
          mkdir -p "$bin"
          find target/release -maxdepth 1 \( -name rehearse -o -name rehearse.exe \) -exec cp {} "$bin" \;
          node scripts/notices.mjs rehearsal-engine "$(rustc --print host-tuple)" >"$bin/NOTICES.txt"
          tar -czf "out/rehearse-$RUNNER_OS-$RUNNER_ARCH.tar.gz" -C "$bin" .
      - uses: actions/upload-artifact@v4
        with:
          name: command-${{ matrix.runner }}
          path: out

  release:
    needs: command
    runs-on: ubuntu-24.04
    permissions:
      contents: write
      id-token: write
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 24
      - run: make book
      - uses: actions/download-artifact@v4
        with:
          pattern: command-*
          merge-multiple: true
          path: out
      # An artifact loses the modes of its files.
      - run: |
          scripts/package
          cp -r out/bin pkg
          chmod +x pkg/bin/*/rehearse*
          cp -r target/book dist/manual
      - run: gh release create "$GITHUB_REF_NAME" --verify-tag --notes-file CHANGELOG.md out/*.tar.gz
        env:
          GH_TOKEN: ${{ github.token }}
      - run: npm publish --provenance ./pkg
      - uses: actions/upload-pages-artifact@v3
        with:
          path: dist

  site:
    needs: release
    runs-on: ubuntu-24.04
    permissions:
      pages: write
      id-token: write
    environment: github-pages
    steps:
      - uses: actions/deploy-pages@v4
