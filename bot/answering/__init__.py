"""From a question to a reply: the cascade, the reply, and building and swapping the live base."""
