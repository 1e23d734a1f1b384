"""Decision rules: induction, rule sets, classification and evaluation."""
