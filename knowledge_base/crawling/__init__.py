"""Fetches articles from a website. The admin site may not import this: see the contracts in pyproject.toml."""
