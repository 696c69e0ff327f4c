"""Recognises an encoder by its vector for one fixed text, since names and files' dates differ between machines."""

import numpy as np

from nlu.models.protocols import Encoder

Signature = tuple[float, ...]

_PROBE = "kapan batas pembayaran uang kuliah"
_COMPONENTS = 64
# On the probe, the default encoder's two backends agree at a cosine of 0.99, and a query prefix brings it to 0.86.
_SAME_COSINE = 0.97


def signature_of(encoder: Encoder) -> Signature:
    """Gives the start of an encoder's vector for the fixed text."""
    return tuple(round(float(component), 4) for component in encoder.encode_query(_PROBE)[:_COMPONENTS])


def are_alike(one: Signature, other: Signature) -> bool:
    """Whether two signatures are of the same encoder, on either backend."""
    if len(one) != len(other):
        return False
    return bool(np.dot(one, other) >= _SAME_COSINE * np.linalg.norm(one) * np.linalg.norm(other))
