"""The pages on logged chats and tickets, under "Percakapan" in the menu."""
