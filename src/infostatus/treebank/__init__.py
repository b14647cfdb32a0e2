"""CoNLL-U documents as trees with CorefUD entities: the layer under their `Document`."""
