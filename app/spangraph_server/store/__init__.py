"""What is kept: records in SQL, and PDFs, spans and vectors as blobs."""
