"""The menu's Percakapan: pages on logged chats and tickets."""
