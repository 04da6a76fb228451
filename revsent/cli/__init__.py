"""The command line. A command parses, calls and renders; its heavy imports wait inside it."""
