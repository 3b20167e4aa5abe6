"""The three shipped data sets. README.md in this folder is their data sheet."""
