"""Decision tables: values encoded once as small integers, with their names and kinds."""
