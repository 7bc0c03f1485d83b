"""Looking at a study before it is analysed: its samples, and what else follows its outcome."""
