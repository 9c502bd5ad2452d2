name: Nightly

on:
  schedule:
    - cron: '17 2 * * *'
  workflow_dispatch:

permissions:
  contents: read

# Each run starts from the state that the one before has saved.
concurrency: nightly

jobs:
  long-run:
    uses: ./.github/workflows/campaign.yml
    with:
      seconds: 10800
      shards: '[1, 2, 3, 4]'
      save: true
