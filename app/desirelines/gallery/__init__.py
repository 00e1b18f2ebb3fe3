"""What months without a keeper take: a supervisor, opening hours, a ghost hand and a doctor."""
