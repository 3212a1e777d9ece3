"""`python -m treesim` is the `treesim` command, in the form that torchrun starts."""

import sys

from treesim.cli.app import main
from treesim.runtime.ranks import accept_launch

if __name__ == "__main__":
    if accept_launch().size > 1 and sys.argv[1:2] not in (["score"], ["train"]):
        sys.exit("error: Only score and train run across processes. Start this without torchrun.")
    main()
