"""The checker of proofs, in integers alone. docs/proofs.md describes their format."""
