"""Reading dates, taking them apart, and calendar arithmetic."""
