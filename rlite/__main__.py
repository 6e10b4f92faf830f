"""`python -m rlite`."""

import sys

from rlite.cli import main

sys.exit(main())
