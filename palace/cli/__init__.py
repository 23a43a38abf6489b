"""The command line: parses, calls one operation, and prints its document."""


def main() -> int:
    """Run the program, and return its exit code."""
    # Imported here so that Ctrl-C during start-up is as quiet as it is later.
    try:
        from palace.cli.program import run_program

        return run_program()
    except KeyboardInterrupt:
        return 130
