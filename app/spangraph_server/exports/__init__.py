"""Series as files. Each format is made from the JSON of a table, so the server and the command line share them."""
