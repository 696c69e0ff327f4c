"""How the bot did in a period, as a page, a workbook or JSON."""
