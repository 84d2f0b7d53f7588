"""Which object matters: the trained agent's view of the observations."""
