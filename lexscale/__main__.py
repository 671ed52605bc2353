import sys

from lexscale.cli import program

sys.exit(program())
