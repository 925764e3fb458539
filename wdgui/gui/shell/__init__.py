"""The main window: its layout, menus, toolbar, table of runs and threads."""
