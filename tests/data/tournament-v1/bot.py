def choose(position, roll):
    moves = position.legal_moves(roll)
    return None if roll == 5 and moves[0].is_off else moves[0]
