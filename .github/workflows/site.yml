# Publishes the site. In the repository's settings, the source of Pages must be "GitHub Actions".
name: Site
on:
  push:
    branches: [main]
  workflow_dispatch:
concurrency: site
permissions: {}
jobs:
  build:
    runs-on: ubuntu-latest  # which has npm
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - run: make site
      - uses: actions/upload-pages-artifact@v3
        with:
          path: build/site
      - uses: actions/upload-artifact@v4
        with:
          name: colab
          path: build/site/colab
  pages:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - id: deploy
        uses: actions/deploy-pages@v4
  colab:  # Colab opens only what is in a repository, so its edition has a branch, which each run replaces
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: colab
      - env:
          TOKEN: ${{ github.token }}
        run: |
          git init --quiet
          git add notebooks
          git -c user.name=github-actions -c user.email=github-actions@github.com commit -m "The notebooks of $GITHUB_SHA, for Colab"
          git push --force "https://x-access-token:$TOKEN@github.com/$GITHUB_REPOSITORY" HEAD:refs/heads/colab-notebooks
