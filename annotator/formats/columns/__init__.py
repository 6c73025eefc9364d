"""What the CoNLL formats share: a word on each line, a blank line after each sentence."""
