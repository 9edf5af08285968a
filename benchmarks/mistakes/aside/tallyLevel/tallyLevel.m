function level = tallyLevel(counts, p)
% The value in 0..1 below which a share p of each row's histogram lies.
  [rows, bins] = size(counts);
  centre = ((1:bins) - 0.5) / bins;
  level = NaN(rows, 1);
  for r = 1:rows
    filled = counts(r, :) > 0;
    if sum(filled) < 2
      continue
    end
    share = cumsum(counts(r, filled));
    share = (share - 0.5) / share(end);
    q = min(max(p, share(1)), share(end));
    level(r) = interp1(share, centre(filled), q);
  end
end
