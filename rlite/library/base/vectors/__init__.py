"""Making, summarising and rearranging vectors."""
