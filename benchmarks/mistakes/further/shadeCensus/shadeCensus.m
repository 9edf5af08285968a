function [counts, fullest] = shadeCensus(light, bands)
% Count the readings of each plot (a column) in equal bands of that plot's own range.
  n = size(light, 2);
  counts = zeros(bands, n);
  for j = 1:n
    v = light(:, j) - min(light(:, j));
    v = bands * v / max(v);
    c = histc(v, [0:bands - 1, Inf]);
    counts(:, j) = c(1:bands);
  end
  fullest = max(counts, [], 1);
end
