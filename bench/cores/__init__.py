"""How jobs scale on more cores than this machine has, by simulation."""
