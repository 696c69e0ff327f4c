"""How often each address may ask. Counts are this process's own, so that a flood costs the database nothing."""

import ipaddress
import time
from collections import OrderedDict
from dataclasses import dataclass, field

_MOST_ADDRESSES = 50_000


@dataclass
class RateLimit:
    """A token bucket for each address, which holds one minute's worth. Call it from one thread."""

    per_minute: int  # 0 for no limit
    _buckets: OrderedDict[str, tuple[float, float]] = field(default_factory=OrderedDict)  # tokens left, and when

    def allows(self, address: str, now: float | None = None) -> bool:
        if not self.per_minute:
            return True
        key, now = sender_of(address), time.monotonic() if now is None else now
        tokens, then = self._buckets.pop(key, (self.per_minute, now))
        tokens = min(self.per_minute, tokens + (now - then) * self.per_minute / 60)
        self._buckets[key] = (tokens - (tokens >= 1), now)
        if len(self._buckets) > _MOST_ADDRESSES:
            self._buckets.popitem(last=False)
        return tokens >= 1


def sender_of(address: str) -> str:
    """One subscriber has a whole /64 of IPv6 addresses."""
    try:
        parsed = ipaddress.IPv6Address(address)
    except ValueError:
        return address
    return str(parsed.ipv4_mapped or parsed.exploded[:19])
