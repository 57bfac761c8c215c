"""What every layer uses: errors, paths, pickles, progress, and the checks of a game's start."""
