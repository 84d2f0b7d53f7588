"""The rows that own each job's state. The workers run them."""
