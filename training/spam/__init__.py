"""AdaBERT-TextCNN, the small model that judges every line."""
