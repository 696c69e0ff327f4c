"""Says why the bot replied as it did, for the try-it page and for `loket ask --explain`."""
