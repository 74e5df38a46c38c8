"""Lings on other machines, over OpenSSH."""
