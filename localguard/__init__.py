"""LocalGuard. Its public interfaces are the command line and the HTTP routes; the modules are internal."""

__version__ = "0.1.0"
__all__ = ["__version__"]
