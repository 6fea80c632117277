"""Find the same data point across PDFs."""
