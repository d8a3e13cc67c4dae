"""A calmer screen: copies become one line with a count, and a crowd of lines is thinned."""
