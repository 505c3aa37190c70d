"""B summarises an article for A, who accepts or rejects the summary. A judge scores the trial."""
