"""PDF to words with boxes."""
