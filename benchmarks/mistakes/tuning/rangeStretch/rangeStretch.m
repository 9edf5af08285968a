function f = rangeStretch(height, humidity)
% Relative lengthening of a radar path, from tabulated refractivity.
weight = 0.42;
excess = refractivity(height, humidity);
f = (1 + weight) * excess ./ (1 - weight * excess);
end

function [excess, inTable] = refractivity(height, humidity)
levels = [0 1000 3000 6000 10000];
dry = [272 246 203 147 92];
inTable = height <= levels(end);
h = min(height, levels(end));
excess = 1e-6 * (interp1(levels, dry, h) + 60 * humidity .* exp(-h / 2500));
end
