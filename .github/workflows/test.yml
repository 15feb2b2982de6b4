name: test
on:
  push:
  pull_request:
  schedule:
    - cron: "17 3 * * 1"
  workflow_dispatch:

permissions:
  contents: read

env:
  # The accuracy tests fail, and are not ignored, if a repository of ROMs is missing.
  NES_TEST_ROMS_REQUIRED: "1"

jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - run: tools/dev clone-roms
      - run: cargo install --locked cargo-deny
      - run: .ci/run

  # Reference mode on every public ROM, and 100,000 random programs that no run has seen before.
  long-tests:
    if: github.event_name == 'schedule' || github.event_name == 'workflow_dispatch'
    runs-on: ubuntu-latest
    timeout-minutes: 300
    env:
      # To repeat a failure, set this to the number of its run.
      PROPTEST_RNG_SEED: ${{ github.run_id }}
    steps:
      - uses: actions/checkout@v4
      - run: tools/dev setup
      - run: tools/dev clone-roms
      - run: cargo test --locked --release --package nestegg-tests --test console -- --ignored
      # Holy Mapperel's ROMs are not cloned, as they must be built.
      - run: cargo test --locked --release --package nestegg-tests --test public -- --ignored --skip holy-mapperel
