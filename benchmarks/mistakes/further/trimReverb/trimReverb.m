function kept = trimReverb(taps, level)
% Cut an impulse response where its tail has died away.
  n = numel(taps);
  padded = [taps; zeros(max(0, 10 - n), 1)];
  last = min(n, tailStart(padded, level));
  kept = taps(1:last);
end

function last = tailStart(h, level)
  last = numel(h);
  if last < 10
    return
  end
  bar = level * max(abs(h));
  while last > 1 && abs(h(last)) <= bar
    last = last - 1;
  end
end
