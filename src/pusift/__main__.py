import sys

from pusift.cli import main

sys.exit(main())
