"""The future work of the thesis (§7.2), as seven questions."""
