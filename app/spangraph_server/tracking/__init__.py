"""Series of figures across stored documents, and the trackers that save them."""
