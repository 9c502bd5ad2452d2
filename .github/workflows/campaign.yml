# Runs ci/nightly.py, which the package installs as jvmdiff-nightly, once for each shard and once to merge them.
name: Campaign

on:
  workflow_call:
    inputs:
      seconds:
        description: The time that each shard fuzzes
        type: number
        required: true
      shards:
        description: The numbers from 1 to that of the shards, as a JSON array
        type: string
        required: true
      save:
        description: Whether later runs start from this one's corpus and findings
        type: boolean
        required: true

env:
  DEBIAN_FRONTEND: noninteractive

jobs:
  build:
    runs-on: ubuntu-latest
    container: debian:12
    timeout-minutes: 30
    steps:
      - run: apt-get update && apt-get install --yes --no-install-recommends make ca-certificates
      - uses: actions/checkout@v4
      - run: make deb && cp ci/known.txt build
      - uses: actions/upload-artifact@v4
        with:
          name: package
          path: |
            build/*.deb
            build/known.txt
          if-no-files-found: error

  shard:
    needs: build
    runs-on: ubuntu-latest
    container:
      image: debian:12
      options: --init
    timeout-minutes: 300
    strategy:
      fail-fast: false
      matrix:
        shard: ${{ fromJSON(inputs.shards) }}
    outputs:
      count: ${{ strategy.job-total }}
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: package
      - run: apt-get update && apt-get install --yes --no-install-recommends ./*.deb zstd ca-certificates
      - uses: actions/cache/restore@v4
        with:
          path: nightly-state
          key: nightly-state-
          restore-keys: nightly-state-
      - run: >-
          jvmdiff-nightly --known known.txt --time ${{ inputs.seconds }} --seed ${{ github.run_id }}
          --shard ${{ matrix.shard }}/${{ strategy.job-total }}
      # Class names hold characters that an artifact refuses in a file's name.
      - if: always()
        run: tar --create --zstd --file shard-${{ matrix.shard }}.tar.zst nightly-out
      - if: always()
        uses: actions/upload-artifact@v4
        with:
          name: shard-${{ matrix.shard }}
          path: '*.tar.zst'
          overwrite: true

  merge:
    needs: [build, shard]
    if: ${{ !cancelled() && needs.build.result == 'success' }}
    runs-on: ubuntu-latest
    container: debian:12
    timeout-minutes: 30
    steps:
      - uses: actions/download-artifact@v4
        with:
          pattern: '{package,shard-*}'
          merge-multiple: true
      - run: apt-get update && apt-get install --yes --no-install-recommends ./*.deb zstd ca-certificates
      - run: find . -maxdepth 1 -name 'shard-*.tar.zst' -exec tar --extract --file {} \;
      - uses: actions/cache/restore@v4
        with:
          path: nightly-state
          key: nightly-state-
          restore-keys: nightly-state-
      - run: jvmdiff-nightly --known known.txt --merge --shards ${{ needs.shard.outputs.count || 1 }}
      - if: ${{ !cancelled() && inputs.save }}
        uses: actions/cache/save@v4
        with:
          path: nightly-state
          key: nightly-state-${{ github.run_id }}-${{ github.run_attempt }}
      - if: always()
        run: tar --create --zstd --exclude 'nightly-out/shard-*/corpus' --file nightly-out.tar.zst nightly-out
      - if: always()
        uses: actions/upload-artifact@v4
        with:
          name: report
          path: |
            nightly-out/report.html
            nightly-out/junit.xml
            nightly-out.tar.zst
          overwrite: true
