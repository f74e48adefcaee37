edition: one
