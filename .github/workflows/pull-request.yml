name: Pull request

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  test:
    runs-on: ubuntu-latest
    container:
      image: debian:12
      options: --init
    timeout-minutes: 30
    steps:
      - run: apt-get update && apt-get install --yes --no-install-recommends make zstd ca-certificates
      - uses: actions/checkout@v4
      - run: .ci/run

  short-run:
    uses: ./.github/workflows/campaign.yml
    with:
      seconds: 120
      shards: '[1]'
      save: false
