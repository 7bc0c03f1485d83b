"""The two whole analyses as steps in order, with their repeats and their resuming."""
