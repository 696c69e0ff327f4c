"""The menu's Pengaturan: the office, Telegram, the bot's texts and its tuning."""
