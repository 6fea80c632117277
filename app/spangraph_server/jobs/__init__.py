"""From a stored PDF to stored vectors, in processes that can crash without taking anything with them."""
