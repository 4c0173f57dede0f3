"""Fails unless two folders hold the same depth maps. Usage: same_depth.py FOLDER FOLDER"""

import sys
from pathlib import Path

import numpy as np


def main(ours: Path, theirs: Path) -> None:
    files = sorted(theirs.glob("*.depth.npy"))
    if not files:
        sys.exit(f"no depth maps in {theirs}")
    for file in files:
        # pyrender keeps one of a pixel's four samples, where pinhole takes the centre.
        agree = np.isclose(np.load(ours / file.name), np.load(file), rtol=0.005).mean()
        if agree < 0.99:
            sys.exit(f"{file.name}: only {agree:.1%} of the depths agree")


main(Path(sys.argv[1]), Path(sys.argv[2]))
