"""The guide's rows as data, and which of them fit a piece of MATLAB."""
