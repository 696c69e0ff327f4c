"""What people touch: the cascade, conversations, Telegram, the web and the command line."""
