"""Fetches articles from a website. Only the command line may import this: see the contract in pyproject.toml."""
