"""The windows and menus beside the main one: Predict, Export, the studies, the manual and faults."""
