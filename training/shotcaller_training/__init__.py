"""Networks, simulators, training, export and evaluation."""
