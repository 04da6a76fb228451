"""From raw text to tokens: `cleaning` rewrites the bytes, `tokens` cuts and hashes them."""
