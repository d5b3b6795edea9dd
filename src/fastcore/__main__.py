"""`python -m fastcore` is the `fastcore` command."""

from fastcore.cli.main import main

if __name__ == "__main__":
    main()
