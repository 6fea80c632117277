"""Features, the graph transformer, checkpoints and attention rollout."""
