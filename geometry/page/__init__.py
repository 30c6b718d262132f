"""`geo serve`: the page for teachers, and its JSON API."""
