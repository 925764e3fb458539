"""The λ study: Rögnvaldsson's comparison of λ̂ with a search, on 20 set-ups. Only `protocol` loads TensorFlow."""
