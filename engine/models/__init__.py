"""The rules by which birds fly. A model knows nothing of files, measures or screens."""
