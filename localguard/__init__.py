"""LocalGuard. Its public interfaces are the command line and the HTTP routes; the modules are internal."""

import os

# ONNX Runtime reports to its maker from the moment it is imported, unless this is set by then.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

__version__ = "0.1.0"
__all__ = ["__version__"]
