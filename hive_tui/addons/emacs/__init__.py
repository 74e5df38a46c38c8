"""The `emacs` add-on, through emacsclient."""
