function [total, parts] = drainTime(low, drop, taper, slices)
% Time for a tapered vat to drain down to the level low, by the midpoint rule.
  pace = @(h) (1 + taper * h) ^ 2 / (0.02 * sqrt(19.62 * h));
  dh = drop / slices;
  parts = zeros(slices, 1);
  for k = 1:slices
    parts(k) = dh * pace(low + (k - 0.5) * dh);
  end
  total = sum(parts);
end
