# Builds the site and publishes it on GitHub Pages. See docs/variant-designers/publishing.md.
name: Publish the site

on: workflow_dispatch

env:
  # The packs that the site opens on, with spaces between them.
  PACKS: ""

permissions:
  contents: read

concurrency: pages

jobs:
  build:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - run: pip install .
      - run: xargs rulewright site -o "$RUNNER_TEMP/site" <<< "$PACKS"
      - uses: actions/upload-pages-artifact@v3
        with:
          path: ${{ runner.temp }}/site

  publish:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.published.outputs.page_url }}
    steps:
      - id: published
        uses: actions/deploy-pages@v4
