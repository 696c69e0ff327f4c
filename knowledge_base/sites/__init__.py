"""The websites that are crawled again, and their changes, which wait for an editor. Nothing here fetches a page."""
