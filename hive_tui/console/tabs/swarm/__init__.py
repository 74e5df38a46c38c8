"""The home tab: lings, the live pane, the prompt queue and the feed."""
