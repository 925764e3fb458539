"""The panels of the sidebar, generated from the declarations in `settings`."""
