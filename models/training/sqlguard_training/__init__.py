"""Makes sqlguard's model bundles."""
