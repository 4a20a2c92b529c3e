"""Kernels for protein modules: similarity on edges, the refined swarm and the published one."""
