"""Setting Review Assist up from source, and building its installers."""
