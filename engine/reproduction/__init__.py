"""What particular studies add to the report that any study gets."""
