function seg = driveSegment(samples, tick, doubled)
% Describe a sampled drive waveform. With doubled, the samples are half a tick apart.
  n = numel(samples);
  reach = 0.5 + 0.5 * doubled;
  head = samples(1) - reach * (samples(2) - samples(1));
  tail = samples(n) + reach * (samples(n) - samples(n - 1));
  seg.jump = abs(tail - head);
  if doubled
    seg.area = sum(samples(1:2:end)) * tick;
    seg.times = (1:n) * tick / 2;
    seg.span = (n + 1) * tick / 2;
  else
    seg.area = sum(samples) * tick;
    seg.times = ((1:n) - 0.5) * tick;
    seg.span = n * tick;
  end
  seg.head = head;
  seg.tail = tail;
end
