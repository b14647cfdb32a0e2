"""From words to labelled mentions, one window at a time, without PyTorch."""
