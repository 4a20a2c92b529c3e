from swarm_nx_tools.cli import main

main()
