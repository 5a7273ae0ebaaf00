"""Text extraction, tokenization, stemming and term counting."""
