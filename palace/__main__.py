"""`python -m palace`."""

import sys

from palace.cli import main

if __name__ == "__main__":
    sys.exit(main())
