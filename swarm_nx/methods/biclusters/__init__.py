"""Biclusters by bat swarm."""
