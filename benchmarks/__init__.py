"""Speed and memory, side by side with peers and the bare encoder: `python -m benchmarks`."""
