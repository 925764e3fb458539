"""What panels, tabs and dialogs share: labels, actions, the tab order, and the texts of a prediction."""
