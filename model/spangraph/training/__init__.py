"""Labels, losses, the training loop and evaluation."""
