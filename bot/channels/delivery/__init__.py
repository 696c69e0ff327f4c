"""Durable delivery, for channels that queue: updates wait in the inbox, and messages in the outbox."""
