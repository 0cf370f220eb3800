name: ci

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    # The tests want Debian 12's packages, micromamba, and namespaces for a tmpfs and for Slurm.
    container:
      image: mambaorg/micromamba:debian12
      options: --user root --privileged
    steps:
      - run: apt-get update && apt-get install -y git make
      - uses: actions/checkout@v7
      # The checkout belongs to the runner's user, and a test clones it.
      - run: git config --global --add safe.directory '*'
      - run: .ci/run
