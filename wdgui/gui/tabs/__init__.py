"""The centre of the window: the headline, and the tabs Data, Training, λ, Fit, Inputs and Outputs."""
