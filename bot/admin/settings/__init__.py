"""The pages for the office, Telegram, the bot's texts and its tuning, under "Pengaturan" in the menu."""
