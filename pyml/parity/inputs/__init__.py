"""Where cases come from: a spec, inference, examples or real calls; and how they are edited."""
