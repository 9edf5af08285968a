function info = recordSpan(t, x)
% Length, centre and frequency resolution of a record that may have gaps.
good = ~isnan(x);
kept = t(good);
info.even = all(diff(t) == t(2) - t(1));
if info.even
  count = numel(t);
  span = t(end) - t(1);
  info.centre = (t(1) + t(end)) / 2;
else
  count = numel(kept);
  span = max(kept) - min(kept);
  info.centre = (kept(1) + kept(end)) / 2;
end
info.duration = span * count / (count - 1);
info.resolution = 1 / info.duration;
info.level = mean(x(good));
end
