"""Who may come in: logging in, and accounts."""
