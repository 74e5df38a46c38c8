"""What differs between languages. Only the parser's process imports these."""
