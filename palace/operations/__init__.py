"""What a user can ask for, a module per topic: typed arguments in, a document out."""
