"""The office that the bot speaks for: its hours, its texts and its pause."""
