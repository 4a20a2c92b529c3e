"""What networkx shows of our backend. Every `import networkx` runs this, so it imports nothing."""

_PARAMETERS = {
    'effort : {"fast", "normal", "thorough"}, default "fast"': "How long the swarm searches.",
    "time_limit : float, optional": "Seconds after which the best partition so far is returned.",
    "n_jobs : int, optional": "Threads, as in joblib. The result does not depend on them.",
}


def get_info() -> dict[str, object]:
    function = {
        "additional_docs": "Maximises the same objective with a bat swarm. Declines `max_level`.",
        "additional_parameters": _PARAMETERS,
    }
    return {
        "backend_name": "swarm",
        "project": "swarm-nx",
        "package": "swarm_nx",
        "short_summary": "Community detection by a compiled bat swarm.",
        "functions": {"louvain_communities": function, "leiden_communities": function},
    }
