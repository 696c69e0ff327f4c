"""The sentence encoder, the cross-encoder and the judge: fetching, building, running and caching them."""

import os

# ONNX Runtime reports to Microsoft unless this is set before it is imported. It is set here, since every use of a model
# passes through this package, and other libraries that Loket loads may import ONNX Runtime too.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
