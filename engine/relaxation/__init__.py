"""What can be known of a sketch without drawing it.

Its rules, its pins and the grammar become linear claims about measures. Every real completion satisfies them, so
claims that cannot hold prove a conflict, and counts that they exclude need never be tried.
"""
