"""UIMA XMI in the shape that INCEpTION imports and exports."""
