"""The one tokenizer: `cleaning` rewrites the bytes, `tokens` cuts them and numbers the words, and
`grammar` finds negation and contrast. A language's `rules` are data that all three follow."""
