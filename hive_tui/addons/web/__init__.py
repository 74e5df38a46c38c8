"""The `web` add-on: fetching pages, and searching with Brave."""
