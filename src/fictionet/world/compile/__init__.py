"""Turn the files of a world into its cache."""
