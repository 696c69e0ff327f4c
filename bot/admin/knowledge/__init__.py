"""The pages that edit the base and show its history, under "Pengetahuan" in the menu."""
