"""The web chat: its page, the button that puts it on a campus's site, the API behind both, and their limits."""
