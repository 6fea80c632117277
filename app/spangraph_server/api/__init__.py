"""The HTTP edge. A route parses, calls one function and shapes the reply."""
