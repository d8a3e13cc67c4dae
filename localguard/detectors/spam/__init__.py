"""The first stage, AdaBERT-TextCNN, which scores every line."""
