"""The add-ons that come with hive. They import nothing of it but `hive_tui.addon`."""
