"""The papers' other ways to rank articles, for `loket search --method`, `loket eval` and `loket tune`."""
