"""WhatsApp, on Meta's Cloud API.

In: `routes` checks a delivery's signature, `receiving` stores it, and `reading` makes each message an event.
Out: `packing` joins a turn's messages, `drawing` makes the requests, `courier` sends them, and `statuses` tracks them.
"""
