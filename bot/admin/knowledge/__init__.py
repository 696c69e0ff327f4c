"""The menu's Pengetahuan: pages that edit the base, and its history."""
