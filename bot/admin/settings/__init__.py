"""The pages for the office, its units and channels, and the bot's texts, under "Pengaturan" in the menu."""
