"""The Telegram channel: updates go into a durable inbox, and replies leave through a durable outbox."""
