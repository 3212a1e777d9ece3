name: test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
          cache: pip
      - uses: actions/cache@v4
        with:
          path: ~/.cache/treesim/pipelines
          key: en_core_web_lg-3.8.0
      - run: sudo apt-get update && sudo apt-get install -y wordnet-base wordnet-sense-index fonts-dejavu-core fonts-wqy-microhei
      - name: Install Chromium and its driver, if the runner lacks them
        run: (command -v chromium && command -v chromedriver) || sudo apt-get install -y chromium chromium-driver
      - run: make test
