"""The Agora tab: dialogues between lings."""
