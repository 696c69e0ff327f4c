"""Staff's work on logged chats: the review queue, and grading."""
