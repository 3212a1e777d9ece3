"""Pretrained transformers, and small word vectors distilled from them."""
