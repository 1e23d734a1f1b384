"""The inducers. Each finds the premises of rules for one concept."""
