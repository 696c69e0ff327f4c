"""The web chat: its page, `POST /api/ask`, and their limits."""
