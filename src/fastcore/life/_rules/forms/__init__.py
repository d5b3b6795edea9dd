"""The three forms of a rule: a truth table, a decision diagram, or weighted totals."""
