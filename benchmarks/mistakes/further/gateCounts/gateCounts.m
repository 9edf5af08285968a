function [counts, busiest] = gateCounts(passes, opens, span)
% Count those who pass in each opening of a gate. Times are ticks, some ending in a half.
  counts = zeros(numel(opens), 1);
  for k = 1:numel(opens)
    since = int32(passes) - opens(k);
    after = find(since >= 0);
    before = find(passes < opens(k) + span);
    counts(k) = numel(intersect(after, before));
  end
  busiest = max(counts);
end
