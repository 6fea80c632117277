"""Document against document: search, alignment and confidence."""
