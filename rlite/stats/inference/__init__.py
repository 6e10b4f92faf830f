"""Classical tests of hypotheses: samples in, a `HypothesisTest` out."""
