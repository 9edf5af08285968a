function out = echoRanges(pings, rate, least)
% Range to the loudest echo of each ping (a column), or 0 where none is loud enough.
  n = size(pings, 2);
  out.time = (0:n - 1) / 4;
  out.range = zeros(1, n);
  for k = 1:n
    [loud, at] = max(pings(:, k));
    if loud >= least
      out.range(k) = 750 * at / rate;
    end
  end
  out.found = double(out.range > 0);
end
