"""Work on whole batches of boards: checks, packing, outcomes and canonical forms."""
