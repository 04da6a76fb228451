from revsent.cli.app import main

main()
