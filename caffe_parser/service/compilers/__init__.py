"""The compilers that a server can run. Each is a command, run in the job's folder."""
