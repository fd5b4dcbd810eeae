"""Projects: the file that lists their chips, the checks across chips, and what `ic11 init` writes."""
