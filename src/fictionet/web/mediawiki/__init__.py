"""A MediaWiki site: articles, special pages and APIs, all made from each page's one rendering."""
