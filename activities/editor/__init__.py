"""The page on which a teacher edits a draft, and what each of its panels asks of the server."""
