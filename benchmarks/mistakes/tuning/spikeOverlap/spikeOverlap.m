function s = spikeOverlap(a, b, reach)
% Coincidences of two spike trains within reach bins, for each spike.
bins = max([a; b]) + reach;
first = zeros(bins, 1);
second = zeros(bins, 1);
first(a) = 1;
second(b) = 1;
c = conv(first, flipud(second));
centre = floor(numel(c) / 2) + 1;
inside = c(centre - reach:centre + reach);
s = sum(inside) / max(sum(first), sum(second));
end
