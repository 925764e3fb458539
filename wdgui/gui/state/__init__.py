"""The window's state, without Qt. A `Workspace` composes it, and widgets follow its notifications."""
