"""The command line. One module a command, imported only when it runs."""
