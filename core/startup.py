"""Savings at start-up that only a process of our own may make, never a program that imports us."""

import os
import sys
import warnings


def start_lean() -> None:
    # Our matrices are tiny, and starting a thread a core costs more than a conversion.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Beautiful Soup's CSS engine is optional and unused here, and takes a tenth of a short run.
    sys.modules.setdefault("soupsieve", None)  # type: ignore[arg-type]
    warnings.filterwarnings("ignore", "The soupsieve package is not installed")
