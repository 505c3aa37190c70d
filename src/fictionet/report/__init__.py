"""Statistics, reports and exports, made from a log and nothing else."""
