import sys

from lexscale.cli import main

sys.exit(main())
