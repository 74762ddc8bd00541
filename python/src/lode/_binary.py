"""Where the wheel holds lode's binary."""

import os
import sys

BINARY = os.path.join(os.path.dirname(__file__), "bin", "lode.exe" if sys.platform == "win32" else "lode")
