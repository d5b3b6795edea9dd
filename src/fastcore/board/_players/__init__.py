"""The searches that choose a move in limited time: the threat search and MCTS."""
