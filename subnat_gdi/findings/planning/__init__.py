"""From need to a plan: what to rank by, the shortlist, and the budget."""
