# Copy this to .github/workflows/, and change TARGET and the three first steps to fit your compiler.
name: difftest nightly

on:
  schedule:
    - cron: "17 2 * * *"
  workflow_dispatch:

permissions:
  contents: read

# Two runs at once would each save a store that lacks the other's findings.
concurrency: difftest-nightly

env:
  TARGET: engine # or mlir-22
  FUZZ_SECONDS: 3600

jobs:
  fuzz:
    runs-on: ubuntu-24.04
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v7

      # Ubuntu's own archive has no MLIR 22.
      - name: Install the compiler
        if: env.TARGET == 'mlir-22'
        run: |
          sudo scripts/llvm-repository
          sudo apt-get install -y --no-install-recommends mlir-22-tools llvm-22

      - name: Build
        run: |
          sudo apt-get update
          sudo apt-get install -y cmake libjansson-dev libsqlite3-dev
          cmake -B build
          cmake --build build --target difftest --parallel "$(nproc)"
          echo "$PWD/build" >> "$GITHUB_PATH"

      # A cache cannot be overwritten, so each run saves under a new key and restores the newest.
      - uses: actions/cache/restore@v6
        with:
          path: difftest.db
          key: difftest-store-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: difftest-store-

      - name: Mark what has been fixed
        if: hashFiles('difftest.db') != ''
        run: difftest replay --target "$TARGET" --fail-on none

      - name: Fuzz
        if: ${{ !cancelled() }}
        run: |
          touch difftest.baseline
          difftest fuzz --target "$TARGET" --time "$FUZZ_SECONDS" --jobs "$(nproc)" \
            --baseline difftest.baseline --junit difftest.xml

      - name: Summarise
        if: always()
        run: difftest report --format markdown >> "$GITHUB_STEP_SUMMARY"

      - uses: actions/cache/save@v6
        if: always()
        with:
          path: difftest.db
          key: difftest-store-${{ github.run_id }}-${{ github.run_attempt }}

      # To look into a finding at your desk, and in case GitHub evicts the cache.
      - uses: actions/upload-artifact@v7
        if: always()
        with:
          name: difftest-${{ github.run_attempt }}
          path: |
            difftest.db
            difftest.xml
