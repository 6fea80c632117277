"""Words to spans, tables, the page graph and what each figure means."""
