"""The same as `treesim train`. See docs/training.md."""

from treesim.experiments.train import main

if __name__ == "__main__":
    main()
