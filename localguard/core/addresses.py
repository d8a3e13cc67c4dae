"""Where the daemon and the extension find each other."""

ADDRESS = "127.0.0.1"
DEFAULT_PORT = 17450

# Follows from the key in the extension's manifest.
PINNED_ORIGINS = frozenset({"chrome-extension://jdijmdlpcdppkbbjflpefpfackkfdphk"})
