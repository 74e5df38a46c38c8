"""The `github` add-on, through `gh` and the user's own login."""
