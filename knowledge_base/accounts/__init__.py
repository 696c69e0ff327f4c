"""Staff's accounts, passwords and sessions."""
