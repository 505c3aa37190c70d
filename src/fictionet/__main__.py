"""`python -m fictionet` is the `fictionet` command."""

from fictionet.cli.main import main

if __name__ == "__main__":
    main()
