"""The bat swarm for modularity and the constant Potts model."""
