"""Where the lab's sources are, and where setup.sh puts what it builds."""

import os
from pathlib import Path

LAB = Path(__file__).resolve().parent.parent
HOME = Path(os.environ.get("NIGH_LAB_HOME") or Path.home() / ".cache/nigh-lab")
LOGS = HOME / "logs"
SUITES = ("bookworm", "trixie")
