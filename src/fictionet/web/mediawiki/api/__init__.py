"""MediaWiki's action API, api.php."""
