function [y, kept] = dropQuiet(x, hop, rangeDb)
% Rebuild a signal from those half-overlapping frames that are within rangeDb of the loudest.
  width = 2 * hop;
  taper = hanning(width);
  starts = 1:hop:(numel(x) - width + 1);
  level = zeros(size(starts));
  for k = 1:numel(starts)
    level(k) = 20 * log10(norm(x(starts(k):starts(k) + width - 1) .* taper) + 1e-12);
  end
  loud = level > max(level) - rangeDb;
  y = zeros(size(x));
  kept = 0;
  for k = find(loud)
    kept = kept + 1;
    to = starts(kept):starts(kept) + width - 1;
    y(to) = y(to) + x(starts(k):starts(k) + width - 1) .* taper;
  end
  y = y(1:to(end));
end
