from spangraph_server.cli import main

main()
