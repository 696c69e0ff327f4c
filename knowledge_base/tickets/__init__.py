"""Questions handed to staff, and what staff propose to add to the base from them."""
