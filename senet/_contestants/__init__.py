"""Other people's bots: finding and loading them, and playing them in processes of their own."""
