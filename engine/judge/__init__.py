"""A style's judge: the filter that tells its faux works from real ones, the score of likeness, and dating."""
