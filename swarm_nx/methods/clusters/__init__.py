"""Particle-swarm clustering, colouring and candidate genes."""
