"""What can be measured of a work: the evaluator of rules, the parts that it ranges over, and the named measures."""
