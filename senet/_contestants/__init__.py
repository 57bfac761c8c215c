"""Other people's bots: loading them, and playing them in processes of their own."""
